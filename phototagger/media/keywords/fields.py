"""What each keyword field of one file holds, before they are weighed against each other."""

from dataclasses import dataclass, field
from itertools import chain

from phototagger.core.tags import TagPath


@dataclass
class KeywordFields:
    subject: list[str] | None = None
    """None if the file has no `dc:subject`, which is not the same as an empty one."""
    windows: list[str] = field(default_factory=list)
    iptc: list[str] = field(default_factory=list)
    digest_matches: bool | None = None
    """Photoshop's digest of the IPTC: if it matches, XMP is the newer, and else IPTC is."""

    lightroom: list[TagPath] = field(default_factory=list)
    exact: list[list[TagPath]] = field(default_factory=list)
    """The paths of each other field that keeps names whole."""
    slashed: list[list[TagPath]] = field(default_factory=list)
    """The paths of each field that splits at `/`, perhaps in the middle of a name."""
    people: list[str] = field(default_factory=list)
    pets: list[str] = field(default_factory=list)
    """Those of the `people` that are animals."""
    saved_by_darktable: bool = False

    written: list[TagPath] = field(default_factory=list)
    """The tags that our last write put in every field."""
    headings: list[TagPath] = field(default_factory=list)
    """The tags that it kept out of the flat fields."""
    not_keywords: list[str] = field(default_factory=list)
    """The `people` whose tags were removed."""

    @property
    def flat(self) -> list[list[str]]:
        return [self.subject or [], self.windows, self.iptc]

    @property
    def exact_paths(self) -> list[TagPath]:
        return [*self.lightroom, *chain.from_iterable(self.exact)]

    @property
    def slashed_paths(self) -> list[TagPath]:
        return [*chain.from_iterable(self.slashed)]
