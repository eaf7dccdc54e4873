"""Keywords, ratings and captions in IPTC and EXIF, edited only in files that already have them."""

import codecs
import hashlib
import struct
from collections.abc import Iterator
from contextlib import suppress

from phototagger.media.binary import Directory, Part, Splice, splice
from phototagger.media.embed.edit import KeywordEdit
from phototagger.media.fields.rating import percent_of
from phototagger.media.fields.words import PROGRAM_DATA
from phototagger.media.keywords.names import IPTC_BYTES

_XP_KEYWORDS, _DESCRIPTION, _RATING, _PERCENT = 0x9C9E, 0x010E, 0x4746, 0x4749
_CAPTION, _CAPTION_BYTES = b"\x02\x78", 2000
_KEYWORD, _CHARACTER_SET, _UTF8 = b"\x02\x19", b"\x01\x5a", b"\x1b%G"
_IPTC_RESOURCE, _DIGEST_RESOURCE = b"\x04\x04", b"\x04\x25"


def edit_exif(data: bytes, edit: KeywordEdit) -> bytes:
    """Return an EXIF block with its keywords, rating and caption edited."""
    with suppress(struct.error):  # Where the directory is damaged, nothing was read either.
        directory = Directory(data)
        return directory.with_values(exif_values(directory, edit))
    return data


def exif_values(directory: Directory, edit: KeywordEdit) -> dict[int, bytes]:
    """Return the new values of the fields that a directory has."""
    values = {}
    if edit.changes_tags:
        values[_XP_KEYWORDS] = _edit_windows(directory.value(_XP_KEYWORDS), edit)
    if (stars := edit.details.get("rating")) is not None:
        for tag, number in (_RATING, max(int(stars or 0), 0)), (_PERCENT, percent_of(stars)):
            if size := len(directory.value(tag)):
                values[tag] = number.to_bytes(size, directory.order)
    caption, old = edit.details.get("caption"), directory.value(_DESCRIPTION)
    if caption is not None and old and not PROGRAM_DATA.match(decode_iptc(old)):
        values[_DESCRIPTION] = caption.encode() + b"\0"
    return values


def _edit_windows(data: bytes, edit: KeywordEdit) -> bytes:
    """Return the new value of XPKeywords, which cannot hold a name with a semicolon."""
    items = decode_windows(data)
    new_items = items and edit.flat(items, lambda name: "" if ";" in name else name)
    return data if new_items == items else (";".join(new_items) + "\0").encode("utf-16-le")


def edit_iptc(data: bytes, edit: KeywordEdit) -> bytes:
    """Return IPTC records with their keywords and caption edited."""
    # Where the digest sends readers to IPTC, it must have every tag, whatever it had before.
    needs_all = edit.changes_tags and edit.is_iptc_read_first
    if needs_all and not all(map(_is_western, edit.flat([]))):
        data = _flagged_as_utf8(data)
    records = [(record, data[record.body : record.end]) for record in _records(data)]
    old = {decode_iptc(value): value for record, value in records if record.kind == _KEYWORD}
    flagged = any(record.kind == _CHARACTER_SET and value == _UTF8 for record, value in records)
    texts = (value for record, value in records if record.kind in (_KEYWORD, _CAPTION))
    in_use = any(decode_iptc(text).encode() == text and not text.isascii() for text in texts)
    encoding = "utf-8" if flagged or in_use else "cp1252"

    def fit(name: str, limit: int = IPTC_BYTES) -> str:
        short = name.encode(encoding, "replace")[:limit].decode(encoding, "ignore").strip()
        is_faithful = name.startswith(short) and decode_iptc(short.encode(encoding)) == short
        return short if is_faithful else ""

    def replaced(kind: bytes, values: list[bytes], create: bool = False) -> list[Splice]:
        new = b"".join(_record(kind, value) for value in values if value)
        theirs = [record for record, _ in records if record.kind == kind]
        if create and records and not theirs:
            return [_inserted(data, kind, new)]
        return [(each.start, each.end, new if each is theirs[0] else b"") for each in theirs]

    changes = []
    if edit.changes_tags:
        items = edit.flat(list(old), fit)
        values = [old.get(item) or item.encode(encoding, "replace") for item in items]
        changes += replaced(_KEYWORD, values, needs_all)
    if (caption := edit.details.get("caption")) is not None:
        changes += replaced(_CAPTION, [fit(caption, _CAPTION_BYTES).encode(encoding)])
    return splice(data, changes)


def _is_western(name: str) -> bool:
    return name.encode("cp1252", "replace").decode("cp1252") == name


def _flagged_as_utf8(data: bytes) -> bytes:
    """Raise the flag for UTF-8, unless that would change what a record but the keywords means."""
    keywords = []
    for record in _records(data):
        value = data[record.body : record.end]
        if record.kind == _KEYWORD:
            keywords += [(record.start, record.end, _record(_KEYWORD, decode_iptc(value).encode()))]
        elif record.kind == _CHARACTER_SET or not value.isascii():
            return data
    flag = _inserted(data, _CHARACTER_SET, _record(_CHARACTER_SET, _UTF8))
    return data and splice(data, [flag, *keywords])


def _inserted(data: bytes, kind: bytes, new: bytes) -> Splice:
    """Return the splice that puts new records in the order of their kind."""
    place = max((record.end for record in _records(data) if record.kind < kind), default=0)
    return place, place, new


def edit_resources(data: bytes, edit: KeywordEdit) -> bytes:
    """Return Photoshop's image resources with the IPTC among them edited."""
    # From the last, so that the earlier ones stay where they are.
    for iptc in reversed([each for each in _resources(data) if each.kind == _IPTC_RESOURCE]):
        old = data[iptc.body : iptc.end]
        if (new := edit_iptc(old, edit)) != old:
            block = len(new).to_bytes(4) + new + b"\0" * (len(new) % 2)
            data = splice(data, [(iptc.body - 4, iptc.end + len(old) % 2, block)])
            data = follow_digest(data, old, new)
    return data


def follow_digest(resources: bytes, old: bytes, new: bytes) -> bytes:
    """Keep the IPTC's digest current: a stale one tells Adobe's programs to prefer it to XMP."""
    digests = (each for each in _resources(resources) if each.kind == _DIGEST_RESOURCE)
    current = (each for each in digests if resources[each.body : each.end] in _digests(old))
    return splice(resources, [(each.body, each.end, _md5(new)) for each in current])


def digest_matches(resources: bytes, iptc: bytes = b"") -> bool | None:
    """Compare the digest in Photoshop's resources with the IPTC, which is among them by default.

    Return None if either is missing.
    """
    found = {each.kind: resources[each.body : each.end] for each in _resources(resources)}
    iptc, digest = iptc or found.get(_IPTC_RESOURCE, b""), found.get(_DIGEST_RESOURCE)
    return digest in _digests(iptc) if iptc and digest else None


def _record(kind: bytes, value: bytes) -> bytes:
    return b"\x1c" + kind + len(value).to_bytes(2) + value


def _records(data: bytes) -> Iterator[Part]:
    start = 0
    while data[start : start + 1] == b"\x1c":
        body, length = start + 5, int.from_bytes(data[start + 3 : start + 5])
        if length & 0x8000:  # The real length follows, in this many bytes.
            body += length & 0x7FFF
            length = int.from_bytes(data[start + 5 : body])
        if body + length > len(data):
            return
        yield Part(data[start + 1 : start + 3], start, body, body + length)
        start = body + length


def _resources(data: bytes) -> Iterator[Part]:
    start = 0
    while start + 12 <= len(data):
        body = start + 12 + data[start + 6] // 2 * 2  # After a name that is padded to even length.
        length = int.from_bytes(data[body - 4 : body])
        if body + length > len(data):
            return
        if data[start : start + 4] == b"8BIM":
            yield Part(data[start + 4 : start + 6], start, body, body + length)
        start = body + length + length % 2


def _digests(iptc: bytes) -> tuple[bytes, bytes]:
    """Return both digests that programs take: with the padding after the records, and without."""
    return _md5(iptc), _md5(iptc[: max((record.end for record in _records(iptc)), default=0)])


def _md5(data: bytes) -> bytes:
    return hashlib.md5(data, usedforsecurity=False).digest()


def decode_iptc(data: bytes) -> str:
    """Decode IPTC or EXIF text. The flag for UTF-8 is too often missing or wrong to be of use."""
    try:  # The cut at 64 bytes may fall within a character.
        return codecs.getincrementaldecoder("utf-8")().decode(data, final=len(data) != IPTC_BYTES)
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def decode_windows(data: bytes) -> list[str]:
    """Decode the keywords of EXIF's XPKeywords."""
    text = data.decode("utf-16-le", "ignore").partition("\0")[0].removeprefix("\ufeff")
    return [keyword for keyword in text.split(";") if keyword.strip()]
