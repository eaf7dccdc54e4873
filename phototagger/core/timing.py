"""How long a re-ranking took, and where."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """The measured times of one re-ranking, summed over its iterations.

    The kernels and transfers are timed by OpenCL's events, or by the clock on the compiled path.
    `total_ms` is wall time from handing the lists over to having them back, without one-time
    compilation. `fallback` says why OpenCL did not run, when the default device fell back.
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

    def rows(self) -> dict[str, float]:
        """Return the milliseconds of each part. They add up to `total_ms`."""
        parts = {
            "Initialise": self.initialise_ms,
            "Update distances": self.update_ms,
            "Sort lists": self.sort_ms,
            "Transfers": self.transfer_ms,
        }
        return parts | {"Launching and waiting": self.total_ms - sum(parts.values())}

    def summary(self) -> str:
        return (
            f"RL-Sim* on {self.device} took {self.total_ms:.2f} ms: initialise"
            f" {self.initialise_ms:.2f}, update {self.update_ms:.2f}, sort {self.sort_ms:.2f},"
            f" transfers {self.transfer_ms:.2f}. {self.fallback or ''}"
        ).strip()
