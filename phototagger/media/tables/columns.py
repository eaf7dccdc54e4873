"""Finding a table's header, and what each column holds."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from phototagger.core.errors import UnreadableFile
from phototagger.media.tables.cells import NumberedCells, names_file
from phototagger.media.text import Note

OWN_HEADER = ["path", "tags", "rejected"]

_PATHS = (  # The best first.
    r"sourcefile",
    r"(file|full|image|photo|relative)?paths?(name)?",
    r"(image|img|photo|picture)?files?(name)?",
    r"(image|img|photo|picture)s?(name)?",
    r"name",
)
_FOLDERS = r"(file|parent|sub)?(dir|directory|folder)(name|path)?"
_TAGS = r"(tag|keyword|(hierarchical)?subject)s?(list)?"
_LABELS = r"(label|class|classes|category|categories)s?"
_REJECTED = r"rejected(tags?)?"
_NEVER_TAGS = r"title|caption|description|comments?|notes?|rating|stars|\w*date(time\w*|taken)?"
_KEYWORD_FIELDS = (
    r"subject|keywords|xpkeywords|hierarchicalsubject|catalogsets|tagslist|lastkeywordxmp"
)
_EXIFTOOL = re.compile(r"(?i:(xmp|iptc|mwg)[-\w]*:)|TagsList")  # "Tags list" is anyone's.
_GROUPS = re.compile(r"^([-\w]+:)+(?=\w)")  # As in XMP-dc:Subject.
_ASIDE = re.compile(r"\(.*\)|\[.*\]|\b(comma|semicolon)[-_ ]?separated", re.IGNORECASE)


@dataclass(frozen=True)
class TableLayout:
    roles: list[str]
    """Of each column: path, folder, tags, rejected, or "" for one that is not read."""
    delimiter: str
    header: list[str]
    """Empty if there is none."""
    names: list[str]
    """Of each column, in lower case and without group, number or punctuation."""

    @cached_property
    def is_exiftool(self) -> bool:
        return _is_exiftool(self.header)

    @cached_property
    def is_own(self) -> bool:
        return [cell.strip().lower() for cell in self.header] == OWN_HEADER


def is_header(cells: list[str]) -> bool:
    """Tell whether a row names a column of photos, and a column of tags or of folders."""
    names = [*map(_name, cells)]
    others = "|".join((_TAGS, _LABELS, _REJECTED, _KEYWORD_FIELDS, _FOLDERS))
    return "sourcefile" in names or bool(_find("|".join(_PATHS), names) and _find(others, names))


def find_layout(
    records: list[NumberedCells], delimiter: str, note: Note
) -> tuple[TableLayout, list[NumberedCells]]:
    """Return the layout, and the rows that are no title, header or remark."""
    first = next((n for n, (_, cells) in enumerate(records) if any(map(names_file, cells))), None)
    at = next((n for n, (_, cells) in enumerate(records[:first]) if is_header(cells)), None)
    if at is None and first is None:
        raise UnreadableFile("The table has no header such as path,tags and names no photo.")
    header = [] if at is None else records[at][1]
    rows = [
        (line, cells)
        for line, cells in records[first if at is None else at + 1 :]
        if cells != header
        and (any(map(names_file, cells)) or not cells[0].startswith(("#", "```")))
    ]
    if header:
        names = [*map(_name, header)]
        roles = _roles(header, names, [cells for _, cells in rows], note)
    else:
        roles = _unnamed_roles(records[:first], [cells for _, cells in rows], note)
        names = [""] * len(roles)
    return TableLayout(roles, delimiter, header, names), rows


def _roles(header: list[str], names: list[str], rows: list[list[str]], note: Note) -> list[str]:
    path, folders = _photo_columns(header, names, rows)
    tags, rejected = _tag_columns(header, names, note), _find(_REJECTED, names)
    if not tags and not rejected:
        fix = "give ExifTool -Subject -HierarchicalSubject -Keywords, or " * _is_exiftool(header)
        raise UnreadableFile(f"The table has no column of tags: {fix}name that column tags.")
    roles = [""] * len(header)
    for role, columns in (
        ("folder", folders),
        ("path", [path]),
        ("tags", tags),
        ("rejected", rejected),
    ):
        for column in columns:
            roles[column] = role
    for column in range(1, len(header)):  # One tag a column, under a single heading.
        if not header[column].strip() and roles[column - 1] in ("tags", "rejected"):
            roles[column] = roles[column - 1]
    return roles


def _photo_columns(
    header: list[str], names: list[str], rows: list[list[str]]
) -> tuple[int, list[int]]:
    """Return the column that names the photos, and that of their folders if there is one."""

    def cells(column: int) -> list[str]:
        return ["".join(row[column : column + 1]).strip() for row in rows]

    ranks = [columns for pattern in _PATHS if (columns := _find(pattern, names))]
    filled = ([c for c in columns if any(map(names_file, cells(c)))] for columns in ranks)
    path, *rivals = next(filter(None, filled), ranks[0][:1])
    if differing := [column for column in rivals if cells(column) != cells(path)]:
        raise _several("the photos", header, [path, *differing], "rename all but one")
    if names[path] == "sourcefile":
        return path, []
    # Beside a column of file names, one that is called Path holds their folders.
    paths = [c for c in _find(_PATHS[1], names) if not any(map(names_file, cells(c))) and c != path]
    if len(folders := _find(_FOLDERS, names) + paths) > 1:
        raise _several("the folders", header, folders, "join them, or rename all but one")
    return path, folders


def _tag_columns(header: list[str], names: list[str], note: Note) -> list[int]:
    if _is_exiftool(header):  # Its Label is a colour, and its Subject and Keywords are copies.
        return _find(f"{_KEYWORD_FIELDS}|tags", names)
    tags, labels = _find(_TAGS, names), _find(_LABELS, names)
    if len({names[column].removesuffix("s") for column in tags or labels}) > 1:
        fix = "call those to read “tags 1”, “tags 2”, and rename the others"
        raise _several("the tags", header, tags or labels, fix)
    if tags and labels:
        note(f"Tags were read from {_quoted(header, tags[:1])}, not {_quoted(header, labels)}.")
    return tags or labels


def _unnamed_roles(above: list[NumberedCells], rows: list[list[str]], note: Note) -> list[str]:
    """Return the roles of a table whose header is absent, or in words that we do not know."""
    tags_first = all(len(cells) == 2 and not names_file(cells[0]) for cells in rows)
    line, heading = above[-1] if above else (0, [])
    named = [cell for cell in heading if cell.strip()]
    is_wide = len(named) > 2 and len(heading) >= len(rows[0])
    if is_wide or (len(named) == 2 and _find(_NEVER_TAGS, [*map(_name, named)])):
        raise UnreadableFile(f"Line {line} looks like a header, so name its columns path and tags.")
    if len(named) == 2:
        note(f"Tags were read from “{named[0 if tags_first else 1].strip()}”.")
    if tags_first:
        return ["tags", "path"]
    margin = takewhile(lambda cell: not cell.strip(), rows[0])
    return [*("" for _ in margin), "path", "tags"]


def _is_exiftool(header: list[str]) -> bool:
    its_own = "sourcefile", "hierarchicalsubject", "xpkeywords"
    return any(_name(cell) in its_own or _EXIFTOOL.match(cell.strip()) for cell in header)


def _name(heading: str) -> str:
    return re.sub(r"[\W\d_]", "", _GROUPS.sub("", _ASIDE.sub("", heading).strip()).lower())


def _find(pattern: str, names: list[str]) -> list[int]:
    return [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]


def _quoted(header: list[str], columns: list[int]) -> str:
    return " or ".join(f"“{header[column].strip()}”" for column in columns)


def _several(what: str, header: list[str], columns: list[int], fix: str) -> UnreadableFile:
    return UnreadableFile(f"The column of {what} may be {_quoted(header, columns)}: {fix}.")
