"""Tables of photos and their tags, read as spreadsheets, ExifTool and people really save them.

What a table leaves open is either refused, or decided and told to the caller's `note`.
"""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath, format_tags
from phototagger.media.tables.cells import defuse, names_file, split_table, undo_defusing
from phototagger.media.tables.columns import OWN_HEADER, TableLayout, find_layout, is_header
from phototagger.media.tables.separators import choose_separator
from phototagger.media.tables.tags import tag_cells, tags_in
from phototagger.media.text import Note, read_text, unheard, write_text


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    """Where the row starts in the file, counting from 1. Writing ignores it."""
    photo: Path
    tags: list[TagPath]
    rejected: list[TagPath]
    relative: str = field(default="", compare=False)
    """The photo's path as the table has it, unless that is absolute."""


def read_table(path: Path, encoding: str | None = None, note: Note = unheard) -> list[TableRow]:
    """Return the rows of a CSV or TSV file. Relative paths start at the table's folder."""
    delimiter, records = split_table(read_text(path, encoding, note), path.parent, is_header)
    layout, records = find_layout(records, delimiter, note)
    listed = [(line, *cell) for line, cells in records for cell in tag_cells(cells, layout)]
    separator = choose_separator(listed, layout, note)
    if records and not listed:
        note("No row has a tag.")
    rows = []
    for line, cells in records:
        try:
            name = _as_on_disk(_name(cells, layout, path.parent))
            photo = Path(os.path.normpath(path.parent.absolute() / name))
            relative = "" if Path(name).is_absolute() else os.path.normpath(name)
            rows.append(TableRow(line, photo, *tags_in(cells, layout, separator), relative))
        except PhototaggerError as error:
            raise UnreadableFile(f"Line {line}: {error}") from None
    return rows


def write_table(path: Path, rows: Iterable[TableRow]) -> None:
    """Write a table that `read_table` reads back: TSV if it is named so, else CSV."""
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter="\t" if path.suffix.lower() in (".tsv", ".tab") else ",")
    writer.writerow(OWN_HEADER)
    for row in rows:
        cells = (str(row.photo), format_tags(row.tags), format_tags(row.rejected))
        writer.writerow(map(defuse, cells))
    write_text(path, text.getvalue())


def _name(cells: list[str], layout: TableLayout, top: Path) -> str:
    """Return the path of a row's photo, joined to its folder if that has a column."""
    roles = layout.roles
    name, *later = [cell.strip() for cell in cells[roles.index("path") :]] or [""]
    may_be_shifted = not layout.header or len(cells) > len(roles) or len(roles) == 2
    if may_be_shifted and not names_file(name) and (stray := next(filter(names_file, later), "")):
        raise PhototaggerError(
            f"The photo {stray} is not in the path column, so add a header such as path,tags or"
            " Directory,FileName,tags, or put its name in quotation marks."
        )
    if len(cells) > len(roles) and (roles[-1] != "tags" or layout.is_exiftool):
        raise PhototaggerError(
            "The row has more cells than the header, so put its tags in quotation marks."
        )
    if not name:
        raise PhototaggerError("The row names no photo.")
    name = _slashed(name if layout.is_exiftool else undo_defusing(name), top)
    if folder := "".join(
        c.strip() for role, c in zip(roles, cells, strict=False) if role == "folder"
    ):
        folder = _slashed(folder, top)
        if not (Path(name).is_relative_to(folder) or re.match(r"[A-Za-z]:/", name)):
            return str(Path(folder, name))
    return name


def _as_on_disk(name: str) -> str:
    """In an ASCII locale, Python spells a file's accents as the bytes of their UTF-8."""
    is_ascii = sys.getfilesystemencoding() == "ascii"
    return os.fsdecode(name.encode("utf-8", "surrogateescape")) if is_ascii else name


def _slashed(name: str, top: Path) -> str:
    """Take backslashes for Windows' separators, unless they are part of a name here."""
    if "\\" not in name or name.startswith("/") or os.path.lexists(top / name):
        return name
    return name.replace("\\", "/")
