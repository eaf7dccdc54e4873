"""Phrases that the window and the commands share."""

from phototagger.core.tags import TagPath, parse_tag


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
