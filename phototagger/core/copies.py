"""What an export of photos returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Exported:
    """TO BE WRITTEN"""
