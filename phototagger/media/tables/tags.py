"""Reading the tags of one row."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from phototagger.core.tags import TagPath, clean_path, parse_tags, tag_key
from phototagger.media.keywords import is_machine_made, merge_keywords, slash_key
from phototagger.media.tables.cells import undo_defusing
from phototagger.media.tables.columns import TableLayout

FLAT_FIELDS = ("subject", "keywords", "xpkeywords")
_SLASHED_FIELDS = ("tagslist", "lastkeywordxmp")
_ABSENT = "-"  # What ExifTool's -f prints, and what people type.
_QUOTED_LIST = re.compile(r"""\[\s*(['"].*['"])?\s*\]""", re.DOTALL)


def tag_cells(cells: list[str], layout: TableLayout) -> Iterator[tuple[int, str]]:
    """Yield the column and the text of each cell that holds tags or rejections."""
    for place, cell in enumerate(cells):
        column = min(place, len(layout.roles) - 1)
        if layout.roles[column] in ("tags", "rejected") and cell.strip() not in ("", _ABSENT):
            yield column, cell.strip()


def tags_in(
    cells: list[str], layout: TableLayout, separator: re.Pattern[str] | None
) -> tuple[list[TagPath], list[TagPath]]:
    """Return a row's tags and its rejections."""
    found = [*tag_cells(cells, layout)]
    tags, rejected = (
        [cell for cell in found if layout.roles[cell[0]] == role] for role in ("tags", "rejected")
    )
    read = _keywords if layout.is_exiftool else _written_tags
    return read(tags, layout, separator), _written_tags(rejected, layout, separator)


def as_list(cell: str, layout: TableLayout) -> list[str] | None:
    """Return the items of a list in brackets, as scripts and ExifTool's -struct write them."""
    if layout.is_own or cell[0] + cell[-1] != "[]":
        return None
    if _QUOTED_LIST.fullmatch(cell):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError):
            return [*map(str, ast.literal_eval(cell))]
    if layout.is_exiftool and not re.search(r"(?<!\|)\].", cell):  # It escapes with a bar.
        return [re.sub(r"\|(.)", r"\1", i) for i in re.findall(r"(?:\|.|[^,|])+", cell[1:-1])]
    return None


def _written_tags(
    cells: list[tuple[int, str]], layout: TableLayout, separator: re.Pattern[str] | None
) -> list[TagPath]:
    texts = [text for _, text in cells]
    if texts and layout.delimiter == ";":  # The tags' own semicolons, even escaped, split the cell.
        texts = [";".join(texts)]
    tags = []
    for text in texts:
        if (items := as_list(text, layout)) is not None:
            tags += [clean_path(item.split("|")) for item in items]
        else:
            lines = re.split(r"[\r\n]", text)
            parts = (
                [part for line in lines for part in separator.split(line)] if separator else lines
            )
            tags += [tag for part in parts for tag in parse_tags(undo_defusing(part))]
    return [*filter(None, tags)]


def _keywords(
    cells: list[tuple[int, str]], layout: TableLayout, separator: re.Pattern[str] | None
) -> list[TagPath]:
    """Join ExifTool's columns, leaving out the copies that one field has of another's tags."""
    exact, slashed, flat = [], [], []
    for column, text in cells:
        field = layout.names[column]
        if (items := as_list(text, layout)) is None:
            is_list = field != "xpkeywords"  # That is one text, which Windows joins itself.
            items = re.split(separator if separator and is_list else r"[;\r\n]", text)
        if field in _SLASHED_FIELDS:
            slashed += [clean_path(item.split("/")) for item in items]
        elif field in FLAT_FIELDS:
            flat.append([clean_path(item.split("|")) for item in items])
        else:
            exact += [clean_path(item.split("|")) for item in items]
    whole = set(map(slash_key, exact))
    paths = exact + [path for path in slashed if tag_key(path) not in whole]
    return [tag for tag in merge_keywords([paths, *flat]) if not is_machine_made(tag)]
