"""Where a re-ranking can run, and how long it took."""

from dataclasses import dataclass
from typing import Literal

DeviceKind = Literal["gpu", "cpu", "accelerator", "compiled"]


@dataclass(frozen=True)
class Device:
    """An OpenCL device, or the `compiled` CPU path. `reason` says why it is not usable."""

    name: str
    kind: DeviceKind
    usable: bool
    reason: str | None = None


@dataclass(frozen=True)
class DeviceShare:
    """How many lists one of several devices re-ranked, and its kernels' and transfers' time."""

    device: str
    lists: int
    busy_ms: float

    def __str__(self) -> str:
        return f"{self.device}: {self.lists:,} lists in {self.busy_ms:,.2f} ms"


@dataclass(frozen=True)
class Timing:
    """The measured times of one re-ranking, summed over its iterations.

    The kernels and transfers are timed by OpenCL's events if those keep time, else by the clock.
    `total_ms` is wall time from handing the lists over to having them back, without one-time
    compilation. In a pool, it also has `lists_ms`: comparing the photos to make their lists.
    `fallback` says why OpenCL did not run, when the default device fell back.

    If devices shared the lists, `shares` has each one's, the parts are those of the busiest, and
    `fallback` says why any dropped out.
    """

    device: str
    opencl: bool
    fallback: str | None
    initialise_ms: float
    update_ms: float
    sort_ms: float
    transfer_ms: float
    total_ms: float
    method: str = "RL-Sim*"
    lists_ms: float = 0.0
    shares: tuple[DeviceShare, ...] = ()

    def rows(self) -> dict[str, float]:
        """Return the milliseconds of each part. They add up to `total_ms`."""
        parts = {"Compare photos": self.lists_ms} if self.lists_ms else {}
        parts |= {
            "Initialise": self.initialise_ms,
            "Update distances": self.update_ms,
            "Sort lists": self.sort_ms,
            "Transfers": self.transfer_ms,
        }
        return parts | {"Launching and waiting": self.total_ms - sum(parts.values())}

    def summary(self) -> str:
        parts = ", ".join(f"{part.lower()} {ms:.2f}" for part, ms in self.rows().items())
        whole = f"{self.method} on {self.device} took {self.total_ms:.2f} ms"
        shares = "".join(f"{share}. " for share in self.shares)
        return f"{whole}: {parts}. {shares}{self.fallback or ''}".strip()
