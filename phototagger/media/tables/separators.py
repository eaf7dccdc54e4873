"""Deciding what separates the tags in a cell: "Rivera, Ana" is one tag, and "heron, lake" two."""

import re
from collections import Counter
from itertools import pairwise

from phototagger.core.errors import UnreadableFile
from phototagger.media.tables.columns import TableLayout
from phototagger.media.tables.tags import FLAT_FIELDS, as_list
from phototagger.media.text import Note

_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # Not that of 1,000 or 1,5.
_SEMICOLON = re.compile(r";|[\r\n]+")
_DOUBLED = re.compile(r"(?<!:)//|##")  # What ExifTool's manual suggests for -sep.
_FIX = (
    'Separate tags with semicolons (ExifTool: -sep ";"), or add “(comma-separated)” or'
    " “(semicolon-separated)” to the heading of their column."
)


def choose_separator(
    cells: list[tuple[int, int, str]], layout: TableLayout, note: Note
) -> re.Pattern[str] | None:
    """Return what separates tags in place of semicolons, given each cell's line, column and text.

    The choice is made once, for the whole table.
    """
    headings = (h for h, role in zip(layout.header, layout.roles, strict=False) if role == "tags")
    declared = re.search("comma|semicolon", " ".join(headings).lower())
    if declared or layout.is_own:
        return _COMMA if declared and declared[0] == "comma" else None
    cells = [
        c for c in cells if layout.names[c[1]] != "xpkeywords" and as_list(c[2], layout) is None
    ]
    lines = {text: line for line, _, text in reversed(cells)}
    texts = sorted(lines, key=lines.__getitem__)
    commas, semicolons = ([*filter(each.search, texts)] for each in (_COMMA, _SEMICOLON))

    def refusal(text: str, doubt: str) -> UnreadableFile:
        return UnreadableFile(
            f"Line {lines[text]}: “{_short(doubt)}” may be one tag or several. {_FIX}"
        )

    def told(text: str, how: str) -> None:
        note(f"{how}, as in “{_short(text)}” on line {lines[text]}.")

    if layout.is_exiftool and not semicolons:
        if doubled := next(filter(_DOUBLED.search, texts), None):
            told(doubled, "Doubled signs were taken to separate tags")
            return _DOUBLED
        flat = (text for _, column, text in cells if layout.names[column] in FLAT_FIELDS)
        if not commas and (piped := next((text for text in flat if "|" in text), None)):
            raise refusal(piped, piped)
    if not commas:
        return None

    if layout.is_exiftool:  # It joins with commas, even where a keyword holds a semicolon.
        lists_otherwise = len(semicolons) >= len(commas)
        if semicolons and (long := next((t for t in commas if not _holds_names(t)), None)):
            raise refusal(long, long)
    else:
        places = {(line, layout.roles[column]) for line, column, _ in cells}
        lists_otherwise = bool(semicolons) or len(places) < len(cells)
    # Other programs' columns hold lists with commas. Ours was always said to take semicolons.
    is_ours = not layout.is_exiftool and not {"keywords", "subject"} & set(layout.names)
    lists = {text: [part.strip() for part in _COMMA.split(text)] for text in texts}
    doubts = _inseparable(lists)
    are_names = all(len(lists[text]) == 2 and text in doubts for text in commas)
    if lists_otherwise or (are_names and (is_ours or semicolons)):
        told(commas[0], "Commas were taken to be part of names")
        return None
    if doubts or semicolons:
        raise refusal(*next(iter(doubts.items()), (commas[0], commas[0])))
    parts = [part for each in lists.values() for part in each]
    if is_ours and len(set(parts)) == len(parts):  # No part recurs in other company.
        raise refusal(commas[0], commas[0])
    told(commas[0], "Commas were taken to separate tags")
    return _COMMA


def _short(text: str) -> str:
    return " ".join(text[:60].split()) + "…" * (len(text) > 60)


def _inseparable(lists: dict[str, list[str]]) -> dict[str, str]:
    """Find the cells in which two proper names follow each other, and one is never seen apart."""
    alone = Counter(part for parts in lists.values() for part in parts)
    together = Counter(pair for parts in lists.values() for pair in pairwise(parts))
    return {
        text: f"{first}, {second}"
        for text, parts in lists.items()
        for first, second in pairwise(parts)
        if _is_name(first, second) and together[first, second] in (alone[first], alone[second])
    }


def _is_name(first: str, second: str) -> bool:
    """Tell whether two parts look like "Rivera, Ana", "Places|Bergen, Norway" or "May 1, 2020"."""
    starts = re.split("[|/]", first)[-1][:1], second[:1]
    return (
        starts[0].isupper() and (starts[1].isupper() or starts[1].isdigit()) and "|" not in second
    )


def _holds_names(text: str) -> bool:
    """Tell whether the commas between a cell's semicolons all look like those of names."""
    tags = ([part.strip() for part in _COMMA.split(tag)] for tag in _SEMICOLON.split(text))
    return all(_is_name(*pair) for parts in tags for pair in pairwise(parts))
