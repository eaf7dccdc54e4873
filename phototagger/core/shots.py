"""What a camera wrote of one press of its shutter. Sidecars and file names have no say in it."""

from datetime import datetime
from typing import NamedTuple, Self

from phototagger.core.files import File

TIME_LENGTH, LIVE_ID_LENGTH = 19, 36
"""The text of a shot starts with its time, and ends with its id."""
ZONE_STEP, WIDEST_ZONE = 15 * 60, 14 * 3600
"""In seconds. Every zone is whole quarters of an hour from UTC."""
BURST_SECONDS = 5
"""The frames of a burst follow each other within this time."""


class Shot(NamedTuple):
    """Whatever is unknown is empty."""

    time: str = ""
    """To the second, in ISO form."""
    fraction: str = ""
    camera: str = ""
    serial: str = ""
    live_id: str = ""
    """What Apple gives both halves of a Live Photo."""

    def __str__(self) -> str:
        return "|".join(part.replace("|", " ") for part in self)

    @classmethod
    def of(cls, file: File) -> Self:
        if file.shot is None:  # An older release read it, and kept only the time.
            return cls(file.taken_at.isoformat() if file.taken_at else "")
        return cls(*file.shot.split("|"))

    @property
    def is_timed(self) -> bool:
        """An unset clock starts on 1 January, and midnight stands for a date without a time."""
        return bool(self.time) and "-01-01T" not in self.time and "T00:00:00" not in self.time

    def seconds_from(self, other: Self) -> float | None:
        if not (self.time and other.time):
            return None
        apart = datetime.fromisoformat(self.time) - datetime.fromisoformat(other.time)
        return abs(apart.total_seconds())

    def contradicts(self, other: Self, *parts: str) -> bool:
        """Tell whether both state one of these parts, by default any, and differently."""
        stated = ({getattr(self, part), getattr(other, part)} for part in parts or self._fields)
        return any(len(values - {""}) > 1 for values in stated)

    def is_another(self, other: Self) -> bool:
        """Editors may reword the camera's name, but they keep these."""
        return self.contradicts(other, "time", "serial", "live_id")

    def is_surely(self, other: Self) -> bool:
        """Frames of one second are not told apart where the camera writes no fraction."""
        return self.is_timed and self.time == other.time and not self.contradicts(other)
