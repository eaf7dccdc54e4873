"""Text files that people make in spreadsheets and editors."""

import codecs
import os
from pathlib import Path

from phototagger.core.atomic import replacing
from phototagger.core.errors import UnreadableFile

MAX_TEXT_BYTES = 200_000_000
# A few accents among file names fit every Latin code page about equally, and Western ones are
# commonest. Text in another script beats them by more than this.
_WESTERN_ODDS = {"cp1252": 3}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_limited(path: Path, limit: int) -> bytes:
    """Return a file's content, or refuse it if it has more than `limit` bytes."""
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > limit or len(data := file.read(limit + 1)) > limit:
            raise UnreadableFile(f"The file is larger than the limit of {limit / 1e6:g} MB.")
    return data


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Decode text in the encoding given, or else in the likeliest one."""
    if not encoding and data.startswith(codecs.BOM_UTF8):
        return data.decode("utf-8-sig", "surrogateescape")  # An export's file names may be invalid.
    encoding = encoding or _likeliest_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise UnreadableFile(f"There is no encoding named {encoding}.") from None
    except UnicodeError:
        raise UnreadableFile(f"The file is not text in {encoding}; name its --encoding.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return the text of a file, with its line ends as they are."""
    data = read_limited(path, MAX_TEXT_BYTES).removesuffix(b"\x1a")  # DOS's end of file.
    if data.startswith(_WORKBOOK_STARTS):
        raise UnreadableFile("The file is a workbook or an archive: save it as CSV or plain text.")
    if "\0" in (text := decode_text(data, encoding)):
        raise UnreadableFile("The file is not text.")
    return text.removesuffix("\x1a")


def write_text(path: Path, text: str) -> None:
    """Replace a file by UTF-8 text, marked where Windows programs would misread it unmarked."""
    data = text.encode("ascii" if text.isascii() else "utf-8-sig", "surrogateescape")
    with replacing(path.resolve()) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _likeliest_encoding(data: bytes) -> str:
    import chardet  # Slow to import, and workers seldom need it.

    in_use, whole = chardet.EncodingEra.MODERN_WEB, len(data) + 1
    guesses = chardet.detect_all(
        data, ignore_threshold=True, encoding_era=in_use, max_bytes=whole, compat_names=False
    )
    best = max(guesses, key=lambda g: g["confidence"] * _WESTERN_ODDS.get(g["encoding"] or "", 1))
    return best["encoding"] or "utf-8"
