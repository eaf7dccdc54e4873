"""darktable, driven through its Lua interface. Its library is in `.config/darktable`."""

from pathlib import Path

from .desktop import Desktop

_SETTINGS = {
    "ui/show_welcome_screen": "FALSE",
    "performance_configuration_version_completed": "999",
    "opencl": "FALSE",
    "write_sidecar_files": "on import",
}
_SCRIPT = """
local dt = require "darktable"
dt.control.dispatch(function()
  local done, problem = pcall(function() {} end)
  if not done then io.output(os.getenv("HOME") .. "/problem"):write(tostring(problem)):close() end
  dt.control.sleep(1000)
  dt.gui.action("global/quit", 0, "", "", 1)
end)
"""


def run_darktable(screen: Desktop, photos: Path, lua: str) -> None:
    """Start darktable, run Lua in which `dt` is its interface, and quit."""
    (script := screen.home / "script.lua").write_text(_SCRIPT.format(lua))
    screen.hand_over(photos)
    settings = [word for each in _SETTINGS.items() for word in ("--conf", "=".join(each))]
    with screen.running("darktable", *settings, "--luacmd", f'dofile("{script}")') as darktable:
        darktable.wait(240)
    if (problem := screen.home / "problem").exists():
        raise RuntimeError(problem.read_text())
