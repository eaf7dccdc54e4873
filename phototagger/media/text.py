"""Text files that people make in spreadsheets and editors."""

import codecs
import os
import re
from collections.abc import Callable
from pathlib import Path

from phototagger.core.atomic import replacing, sync
from phototagger.core.disks.paths import real_path
from phototagger.core.disks.volumes import require_possible_name
from phototagger.core.errors import UnreadableFile

MAX_TEXT_BYTES = 200_000_000
# A few accents among file names fit every Latin code page about equally, and Western ones are
# commonest. Text in another script beats them by more than this.
_WESTERN_ODDS = {"cp1252": 3}
_AS_CSV = "save it as CSV or plain text"
# What people take for a table or a list, by how it starts, with what to do instead.
_DOCUMENTS = {
    rb"PK\x03\x04.*xl/work": f"an Excel workbook (.xlsx): {_AS_CSV}",
    rb"PK\x03\x04.*word/document": "a Word document (.docx): save it as plain text",
    rb"PK\x03\x04.*opendocument\.spreadsheet": f"an OpenDocument workbook (.ods): {_AS_CSV}",
    rb"PK\x03\x04.*opendocument\.text": "an OpenDocument text (.odt): save it as plain text",
    rb"PK\x03\x04.*Index/Document\.iwa": "a Numbers or Pages document: export CSV or plain text",
    rb"PK\x03\x04": f"a workbook or a ZIP archive: unpack it, or {_AS_CSV}",
    rb"\xd0\xcf\x11\xe0": f"an Excel workbook (.xls) or a Word document (.doc): {_AS_CSV}",
    rb"\x1f\x8b": "compressed with gzip: unpack it",
    rb"SQLite format 3\0": "a database: export CSV or plain text from the program that keeps it",
    rb"%PDF-\d": "a PDF: export CSV or plain text from the program that made it",
}
_MARKUP = {
    r"\{\\rtf": "rich text (RTF): save it as plain text (TextEdit: Format ▸ Make Plain Text)",
    r"(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|meta|body|table)|MIME-Version:": (
        f"a web page (HTML): open it in a spreadsheet, and {_AS_CSV}"
    ),
    r"<\?xml|<(x:xmpmeta|rdf:RDF)": f"XML: {_AS_CSV} (ExifTool: -csv)",
    r'(\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*\[\s*"|\[\s*"[^"\n]*"\s*,\s*"': (
        f"JSON: {_AS_CSV} (ExifTool: -csv in place of -json)"
    ),
    r"={8} |ExifTool Version Number +:": "ExifTool's listing: run it again with -csv",
}
_BUNDLES = {".numbers": "a Numbers document: export CSV", ".rtfd": "rich text: save plain text"}

Note = Callable[[str], object]
"""Is told, in a sentence, how something was read that could have been meant otherwise."""


def unheard(_note: str) -> None:
    pass


def read_limited(path: Path, limit: int) -> bytes:
    """Return a file's content, or refuse it if it has more than `limit` bytes."""
    with path.open("rb") as file:
        # `read` allocates all that it is asked for. A pipe has more than its size.
        size = os.fstat(file.fileno()).st_size
        parts = [file.read(size)] if size <= limit else []
        while size <= limit and (more := file.read(1 << 16)):
            parts.append(more)
            size += len(more)
    if size > limit:
        raise UnreadableFile(f"The file is larger than the limit of {limit / 1e6:g} MB.")
    return b"".join(parts)


def decode_text(data: bytes, encoding: str | None = None, note: Note = unheard) -> str:
    """Decode text in the encoding given, or else in the likeliest one."""
    if not encoding and data.startswith(codecs.BOM_UTF8):
        return data.decode("utf-8-sig", "surrogateescape")  # An export's file names may be invalid.
    if not encoding:
        encoding = _likeliest_encoding(data)
        if not encoding.startswith(("utf", "ascii")):
            note(
                f"The encoding was taken to be {encoding}. If letters look wrong, undo, and save"
                " the file as UTF-8 or name its --encoding."
            )
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise UnreadableFile(f"There is no encoding named {encoding}.") from None
    except UnicodeError:
        raise UnreadableFile(f"The file is not text in {encoding}; name its --encoding.") from None


def read_text(path: Path, encoding: str | None = None, note: Note = unheard) -> str:
    """Return the text of a file, with its line ends as they are."""
    if path.is_dir() and (bundle := _BUNDLES.get(path.suffix.lower())):
        raise UnreadableFile(f"The file is {bundle}.")
    data = read_limited(path, MAX_TEXT_BYTES).removesuffix(b"\x1a")  # DOS's end of file.
    for start, document in _DOCUMENTS.items():
        if re.match(start, data, re.DOTALL):
            raise UnreadableFile(f"The file is {document}.")
    if "\0" in (text := decode_text(data, encoding, note)):
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UnreadableFile(f"The file is not text, or is damaged: line {line} has a zero byte.")
    if markup := _markup_of(text):
        raise UnreadableFile(f"The file is {markup}.")
    return text.removesuffix("\x1a")


def passes_for_a_document(text: str) -> bool:
    """Tell whether `read_text` would refuse a file that starts so."""
    return text.startswith("%PDF-") or bool(_markup_of(text))


def write_text(path: Path, text: str) -> None:
    """Replace a file by UTF-8 text, marked where Windows programs would misread it unmarked."""
    data = text.encode("ascii" if text.isascii() else "utf-8-sig", "surrogateescape")
    require_possible_name(path)
    with replacing(real_path(path)) as draft, draft.open("wb") as file:
        file.write(data)
        sync(file)


def _markup_of(text: str) -> str | None:
    start = text[:1000].lstrip()
    return next((kind for its, kind in _MARKUP.items() if re.match(its, start, re.I)), None)


def _likeliest_encoding(data: bytes) -> str:
    import chardet  # Slow to import, and workers seldom need it.

    in_use, whole = chardet.EncodingEra.MODERN_WEB, len(data) + 1
    guesses = chardet.detect_all(
        data, ignore_threshold=True, encoding_era=in_use, max_bytes=whole, compat_names=False
    )
    best = max(guesses, key=lambda g: g["confidence"] * _WESTERN_ODDS.get(g["encoding"] or "", 1))
    return best["encoding"] or "utf-8"
