"""Phrases that the window and the commands share."""

import sys

from phototagger.core.tags import TagPath, parse_tag

# The names of keys. Where Qt is told Ctrl, a Mac has Command.
CTRL, DELETE = ("⌘", "⌘⌫") if sys.platform == "darwin" else ("Ctrl+", "Del")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(tag: str | TagPath) -> str:
    """Return a tag as the window prints it."""
    return " › ".join(parse_tag(tag) if isinstance(tag, str) else tag)


def written(text: str) -> str:
    """Return text in which tags are printed as `shown` does, with them in their written form."""
    return text.replace(" › ", "|")


def percent(confidence: float) -> str:
    """Return a confidence as the window prints it, which is never as certain."""
    return f"{min(confidence, 0.99):.0%}"


def shared_library(place: str) -> str:
    return (
        f"This library is {place}, where a lost connection or a sync in mid-write can damage it."
        " It is safer on this computer's own disk. The photos can stay where they are."
    )
