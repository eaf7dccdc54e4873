"""What pointing a folder at a new place does, or would do."""

from dataclasses import dataclass
from pathlib import Path

from phototagger.core.wording import counted


@dataclass(frozen=True)
class Relocation:
    old: Path
    new: Path
    found: int
    """Photos whose picture is at the new place."""
    different: int
    """Photos whose name another picture has there. It does not get their tags."""
    absent: int

    def summary(self) -> str:
        said = [
            f"Found {counted(self.found, 'photo')} in {self.new}."
            if self.found
            else f"None of the photos of {self.old} are in {self.new}."
        ]
        if self.different:
            said.append(f"Other pictures have the names of {counted(self.different, 'photo')}.")
        if self.found and self.absent:
            said.append(f"Not there: {counted(self.absent, 'photo')}.")
        return " ".join(said)
