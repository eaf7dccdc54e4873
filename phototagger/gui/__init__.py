"""The window: the only code that uses Qt."""

import os

# PySide makes each type at its first use, and crashes if two threads do so at once.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
