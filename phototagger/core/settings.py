"""The choices that belong to a library."""

from dataclasses import dataclass, field

from phototagger.core.errors import PhototaggerError

SIDECAR_NAMES = ("auto", "IMG.ext.xmp", "IMG.xmp")


@dataclass(frozen=True)
class Settings:
    descriptor: str | None = None
    """Chosen at the first import."""
    threshold: float = 0.15
    """The least confidence at which a tag is suggested."""
    starter_vocabulary: bool = True
    write_automatically: bool = False
    embed: bool = False
    sidecar_names: str = "auto"
    searches: dict[str, str] = field(default_factory=dict, hash=False)
    """Saved queries by their names."""
    faces: bool = False
    """Whether pictures are scanned for faces."""
    gentle: bool = False
    """Whether importing takes only a quarter of the cores, so that a laptop stays quiet."""

    def __post_init__(self) -> None:
        if self.sidecar_names not in SIDECAR_NAMES:
            raise PhototaggerError(f"Sidecar names must be one of: {', '.join(SIDECAR_NAMES)}.")
        if not 0 <= self.threshold <= 1:
            raise PhototaggerError("The threshold must be from 0 to 1.")
