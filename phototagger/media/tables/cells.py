"""Cutting a table's text into rows and cells."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from phototagger.core.errors import UnreadableFile
from phototagger.media.formats import PHOTOS, VIDEOS, suffix_of
from phototagger.media.text import MAX_TEXT_BYTES

if TYPE_CHECKING:
    from _csv import Reader

NumberedCells = tuple[int, list[str]]
"""A row's first line, and its cells."""

_DELIMITERS = "\t,;"
_SAMPLE_CHARACTERS = 100_000
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[\t,;]*(?=[\r\n])', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^\|? *:?-{3,}:? *\| *:?-{3,}[-:| ]*\r?$", re.MULTILINE)

# Spreadsheets run a cell that starts with = + - or @, and many start a cell at every semicolon.
# An apostrophe stops that. One more is added to those already there, so that it can be undone.
_FORMULA = re.compile(r"(^|;)(?='*[=+\-@])")
_DEFUSED = re.compile(r"(^|;)'(?='*[=+\-@])")

csv.field_size_limit(MAX_TEXT_BYTES)  # A photo's exported tags can pass the default.


def split_table(
    text: str, folder: Path, is_header: Callable[[list[str]], bool]
) -> tuple[str, list[NumberedCells]]:
    """Return the delimiter, and the rows that are not blank, without their trailing empty cells."""
    sample = text[:_SAMPLE_CHARACTERS]

    def fit(delimiter: str) -> tuple[bool, int, int]:
        """Does it reveal a header, set file names apart, and do those exist?"""
        rows = list(islice(_reader(sample, delimiter, strict=False), 1000))
        names = [name for row in rows for name in islice(filter(names_file, row), 1)]
        existing = sum(os.path.lexists(folder / n.strip().replace("\\", "/")) for n in names[:20])
        return any(map(is_header, rows[:50])), len(names), existing

    if declared := _SEP_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=fit)
        if _MARKDOWN_RULE.search(sample) and not fit(delimiter)[0]:
            raise UnreadableFile("The file is a Markdown table: save it as CSV.")
    try:
        return delimiter, list(_rows(text, delimiter, quoted=True))
    except UnreadableFile:
        if delimiter != "\t":
            raise
        # Scripts write TSV with quotation marks as plain text.
        return delimiter, list(_rows(text, delimiter, quoted=False))


def names_file(cell: str) -> bool:
    suffix = suffix_of(cell.strip())
    return suffix in PHOTOS or suffix in VIDEOS


def defuse(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell)


def undo_defusing(cell: str) -> str:
    return _DEFUSED.sub(r"\1", cell)


def _reader(text: str, delimiter: str, *, quoted: bool = True, strict: bool = True) -> "Reader":
    return csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=delimiter != " ",
        strict=strict,
    )


def _rows(text: str, delimiter: str, quoted: bool) -> Iterator[NumberedCells]:
    reader, line = _reader(text, delimiter, quoted=quoted), 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        cause = "has a quotation mark that is misplaced or never closed"
        raise UnreadableFile(f"Line {line} {cause}.") from None
