"""Trials with other photo managers. Run them from the checkout, as `python -m scripts.peers.NAME`.

They need Debian's darktable, digikam, xvfb, openbox, xdotool and dbus.
"""
