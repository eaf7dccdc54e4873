"""Trials with other photo managers. Run them from the checkout, as `python -m scripts.peers.NAME`.

They import each other by relative name, since mypy takes `scripts` for a folder of programs.
They need Debian's darktable, digikam, xvfb, openbox, xdotool and dbus.
"""
