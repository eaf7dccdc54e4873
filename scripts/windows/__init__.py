"""Trying the Windows build under Wine. `scripts/try_windows.py` runs it."""
