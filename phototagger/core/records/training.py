"""What a training learned."""

from dataclasses import dataclass, field

from phototagger.core.tags import parse_tag
from phototagger.core.wording import counted


@dataclass(frozen=True)
class TagQuality:
    tag: str
    examples: int
    quality: float | None
    """Average precision on photos that did not vote for themselves. None if too few show it."""


@dataclass(frozen=True)
class Chunklet:
    """A group of photos that LCE found to share tags and looks."""

    size: float
    """How many photos' worth of membership it has."""
    tags: list[str]
    photos: list[int]
    """The ids of its most typical members."""
    related: list[int]
    """Positions in the list of chunklets."""

    @property
    def name(self) -> str:
        return ", ".join(parse_tag(tag)[-1] for tag in self.tags[:3])


@dataclass(frozen=True)
class BeforeAndAfter:
    """A held-out photo's nearest, by their ids, under the plain metric and the learned one."""

    photo: int
    before: list[int]
    after: list[int]


@dataclass(frozen=True)
class Training:
    tagged: int
    """How many tagged photos it looked at."""
    held_out: int
    before: float | None
    """How often the first tag of a held-out photo was right, untrained. None with too few."""
    after: float | None
    blend: float
    """The learned metric's share beside the plain one: 0 if it did not surely help."""
    calibrated: bool
    seconds: dict[str, float]
    tags: list[TagQuality]
    """Those that most need examples come first."""
    chunklets: list[Chunklet]
    """Largest first."""
    agreement_before: float | None = None
    """The mean cosine between a held-out photo's tags and those of its nearest, untrained."""
    agreement_after: float | None = None
    examples: list[BeforeAndAfter] = field(default_factory=list)
    """Those that gained most come first."""

    def summary(self) -> str:
        """Say what training changed, even when that is nothing."""
        start, before, after = (
            f"Trained on {counted(self.tagged, 'photo')}",
            self.agreement_before,
            self.agreement_after,
        )
        if before is None or after is None:
            return f"{start}." + " It takes about 50 to measure a gain." * (self.before is None)
        shares = f"a held-out photo's neighbours share {after:.0%} of its tags"
        if f"{before:.0%}" == f"{after:.0%}":
            return f"{start}: {shares}, as they do by looks alone."
        return f"{start}: {shares}, against {before:.0%} by looks alone."
