"""Editing keywords in memory. exiv2 is not used: it loses data that it does not understand."""
