"""Tables of photos and their tags, read as spreadsheets and people really save them."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile, zip_longest
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath, format_tags, parse_tags
from phototagger.media.formats import PHOTOS, VIDEOS, suffix_of
from phototagger.media.text import read_text, write_text

_HEADER = ("path", "tags", "rejected")
_COLUMN_NAMES = {  # The first pattern that any column matches decides.
    "path": [
        r"(file|full|image|photo|relative)?paths?|sourcefile",
        r"(file|image|img|photo|picture)s?(file)?(name)?",
    ],
    "tags": [
        r"(tag|keyword|(hierarchical)?subject)s?(list)?\d*",
        r"(label|class|category|categories)s?\d*",
    ],
    "rejected": [r"rejected(tags?)?\d*"],
}
_DELIMITERS = "\t,;"
_SAMPLE_CHARACTERS = 100_000
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[\t,;]*(?=[\r\n])', re.IGNORECASE)

# Spreadsheets run a cell that starts with = + - or @, and many start a cell at every semicolon.
# An apostrophe stops that. One more is added to those already there, so that it can be undone.
_FORMULA = re.compile(r"(^|;)(?='*[=+\-@])")
_DEFUSED = re.compile(r"(^|;)'(?='*[=+\-@])")


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    """Where the row starts in the file, counting from 1. Writing ignores it."""
    photo: Path
    tags: list[TagPath]
    rejected: list[TagPath]


def read_table(path: Path, encoding: str | None = None) -> list[TableRow]:
    """Return the rows of a CSV or TSV file. Relative paths start at the table's folder."""
    text = read_text(path, encoding)
    if declared := _SEP_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        sample = text[:_SAMPLE_CHARACTERS]
        delimiter = max(_DELIMITERS, key=lambda each: _fit(sample, each, path.parent))
    records = _records(text, delimiter)
    roles, start = _find_layout(records)
    header = records[start - 1][1] if start else None
    rows = []
    for line, cells in records[start:]:
        is_remark = cells[0].startswith(("#", "```")) and not any(map(_names_file, cells))
        if is_remark or cells == header:
            continue
        try:
            rows.append(_row(line, cells, roles, delimiter, path.parent))
        except PhototaggerError as error:
            raise UnreadableFile(f"Line {line}: {error}") from None
    return rows


def write_table(path: Path, rows: Iterable[TableRow]) -> None:
    """Write a table that `read_table` reads back: TSV if it is named so, else CSV."""
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter="\t" if path.suffix.lower() in (".tsv", ".tab") else ",")
    writer.writerow(_HEADER)
    for row in rows:
        cells = (str(row.photo), format_tags(row.tags), format_tags(row.rejected))
        writer.writerow(_FORMULA.sub(r"\1'", cell) for cell in cells)
    write_text(path, text.getvalue())


def _fit(sample: str, delimiter: str, folder: Path) -> tuple[bool, int, int]:
    """Rate a delimiter: does it reveal a header, set file names apart, and do those exist?"""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice(reader, 1000))
    has_header = any(len(row) > 1 and {"path", "tags"} <= set(_roles(row)) for row in rows[:50])
    names = [name for row in rows for name in islice(filter(_names_file, row), 1)]
    existing = sum(os.path.lexists(_locate(name.strip(), folder)) for name in names[:20])
    return has_header, len(names), existing


def _records(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """Return each row that is not blank, with its line and without its trailing empty cells."""

    def read(quoted: bool) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(
            io.StringIO(text, newline=""),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=delimiter != " ",
            strict=True,
        )
        line = 1
        try:
            for cells in reader:
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells:
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = "has a quotation mark that is misplaced or never closed"
            if "limit" in str(error):
                cause += f", or a cell of more than {csv.field_size_limit():,} characters"
            raise UnreadableFile(f"Line {line} {cause}.") from None

    try:
        return list(read(quoted=True))
    except UnreadableFile:
        if delimiter != "\t":
            raise
        return list(read(quoted=False))  # Scripts write TSV with quotation marks as plain text.


def _find_layout(records: list[tuple[int, list[str]]]) -> tuple[tuple[str, ...], int]:
    """Return the role of each column, and the first record after any titles and header."""
    first = next((n for n, (_, cells) in enumerate(records) if any(map(_names_file, cells))), None)
    above = records[:first]
    for index, (_line, cells) in enumerate(above):
        roles = _roles(cells)
        if "path" in roles and ("tags" in roles or "rejected" in roles):
            return roles, index + 1
    if first is None:
        raise UnreadableFile("The table has no header such as path,tags and names no photo.")
    if above and len(above[-1][1]) > 2 and len(above[-1][1]) >= len(records[first][1]):
        raise UnreadableFile(
            f"Line {above[-1][0]} looks like a header, so name its columns path and tags."
        )
    if all(len(cells) == 2 and not _names_file(cells[0]) for _, cells in records[first:]):
        return ("tags", "path"), first
    margin = takewhile(lambda cell: not cell.strip(), records[first][1])
    return (*("" for _ in margin), "path", "tags"), first


def _roles(header: list[str]) -> tuple[str, ...]:
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    roles = [""] * len(names)
    for role, patterns in _COLUMN_NAMES.items():
        matches = ([n for n, name in enumerate(names) if re.fullmatch(p, name)] for p in patterns)
        for index in next(filter(None, matches), [])[: 1 if role == "path" else None]:
            roles[index] = role
    for index in range(1, len(names)):  # One tag a column, under a single heading.
        if not header[index].strip() and roles[index - 1] != "path":
            roles[index] = roles[index - 1]
    return tuple(roles)


def _row(
    line: int, cells: list[str], roles: tuple[str, ...], delimiter: str, folder: Path
) -> TableRow:
    name, *later = [cell.strip() for cell in cells[roles.index("path") :]] or [""]
    if not _names_file(name) and (stray := next(filter(_names_file, later), None)):
        raise PhototaggerError(
            f"The photo {stray} is not in the path column, so add a header such as path,tags or put"
            " its name in quotation marks."
        )
    if len(cells) > len(roles) and roles[-1] != "tags":
        raise PhototaggerError(
            "The row has more cells than the header, so put its tags in quotation marks."
        )
    if not name:
        raise PhototaggerError("The row names no photo.")
    columns = [*zip_longest(roles[: len(cells)], cells, fillvalue=roles[-1])]
    tags, rejected = (
        _tags([cell for role, cell in columns if role == wanted], delimiter)
        for wanted in _HEADER[1:]
    )
    return TableRow(line, _locate(_DEFUSED.sub(r"\1", name), folder), tags, rejected)


def _tags(cells: list[str], delimiter: str) -> list[TagPath]:
    if delimiter == ";":  # The tags' own semicolons, escaped or not, have split the cell.
        cells = [";".join(cells)]
    lines = (line for cell in cells for line in re.split(r"[\r\n]", cell))
    return [tag for line in lines for tag in parse_tags(_DEFUSED.sub(r"\1", line))]


def _locate(name: str, folder: Path) -> Path:
    if "\\" in name and not os.path.lexists(folder / name):
        name = name.replace("\\", "/")
    return Path(os.path.normpath(folder.absolute() / name))


def _names_file(cell: str) -> bool:
    suffix = suffix_of(cell.strip())
    return suffix in PHOTOS or suffix in VIDEOS
