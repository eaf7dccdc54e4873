"""Other photo managers' catalogues, and what importing one does."""

from dataclasses import dataclass
from pathlib import Path

from phototagger.core.records.files import Failure
from phototagger.core.wording import counted


@dataclass(frozen=True)
class FoundCatalogue:
    program: str
    path: Path
    problem: str | None = None
    """Why it cannot be imported, if that is known without reading it."""


@dataclass(frozen=True)
class CatalogueReport:
    """Folders that are text are as the catalogue names them, which may be on another system."""

    program: str
    path: Path
    dry_run: bool
    photos: int
    """How many the catalogue lists, without its trash and its virtual copies."""
    matched: int
    """Those of them that the library holds, or in a dry run would hold."""
    added: int
    """Photos new to the library. A dry run counts only those that the catalogue lists."""
    folders: list[Path]
    """Where those are imported from."""
    remapped: dict[str, Path]
    """The remappings that were given, and those that the photos themselves confirm."""
    proposed: dict[str, Path]
    """Likely remappings, which are not used until they are given."""
    not_found: dict[str, int]
    """The folders that are nowhere to be found, with their numbers of photos."""
    left_out: list[Failure]
    new_tags: int
    synonyms: int
    headings: int
    tagged: int
    """Photos that gain a tag."""
    ratings: int
    captions: int
    kept: int
    """The tags, ratings and captions on which a decision made here stands instead."""

    @property
    def adds_anything(self) -> bool:
        gains = self.added, self.tagged, self.ratings, self.captions, self.new_tags, self.synonyms
        return any(gains) or bool(self.headings)

    def summary(self) -> str:
        found = f"Found {self.matched:,} of the {counted(self.photos, 'photo')} of {self.program}."
        gains = {
            counted(self.added, "photo"): self.added,
            f"tags for {counted(self.tagged, 'photo')}": self.tagged,
            counted(self.ratings, "rating"): self.ratings,
            counted(self.captions, "caption"): self.captions,
            counted(self.new_tags, "new tag"): self.new_tags,
            counted(self.synonyms, "synonym"): self.synonyms,
            counted(self.headings, "heading"): self.headings,
        }
        gained = ", ".join(text for text, count in gains.items() if count)
        verb = "Would add" if self.dry_run else "Added"
        kept = f" Kept {counted(self.kept, 'decision')} made here." * bool(self.kept)
        return f"{found} {f'{verb} {gained}.' if gained else 'There is nothing new.'}{kept}"
