"""Bringing photos and their keywords into the library, in stages that can resume."""
