"""What a verdict on a provider depends on, read without loading any driver."""

import platform
import sys
from contextlib import suppress
from importlib.metadata import distributions
from itertools import count
from pathlib import Path

from phototagger.core.workers.threads import CORES

_DISPLAY_ADAPTERS = r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}"
_LINUX_FACTS = "sys/module/nvidia/version", "sys/class/drm/card?/device/device"
_LINUX_DRIVERS = "usr/share/vulkan/icd.d/*", "etc/OpenCL/vendors/*"


def machine() -> list[str]:
    """Return the versions of the system, the runtime and the drivers, which macOS has within."""
    ours = [
        each.version for name in ("phototagger", "onnxruntime") for each in distributions(name=name)
    ]
    return [platform.platform(), f"{CORES} cores", *ours, *_drivers()]


def _drivers() -> list[str]:
    found = []
    if sys.platform == "win32":
        import winreg

        with (
            suppress(OSError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _DISPLAY_ADAPTERS) as all_,
        ):
            for name in (winreg.EnumKey(all_, at) for at in count()):  # It ends with an OSError.
                with suppress(OSError), winreg.OpenKey(all_, name) as adapter:
                    for value in "DriverDesc", "DriverVersion":
                        found.append(str(winreg.QueryValueEx(adapter, value)[0]))
    else:
        for pattern in _LINUX_FACTS + _LINUX_DRIVERS:
            for file in sorted(Path("/").glob(pattern)):
                with suppress(OSError):
                    is_fact = pattern in _LINUX_FACTS
                    found.append(file.read_text() if is_fact else f"{file} {file.stat().st_mtime}")
    return found
