"""Where photos can be described."""

from dataclasses import dataclass
from typing import Literal

TrialScope = Literal["none", "new", "all"]
"""Which providers to try now: `new` leaves out those whose verdict is remembered."""


@dataclass(frozen=True)
class DescribingDevice:
    """The processor or a provider, for one descriptor. `reason` says why it is not the one used."""

    descriptor: str
    name: str
    used: bool
    reason: str | None = None
    photos_a_second: float | None = None

    def summary(self) -> str:
        return self.reason or "used"
