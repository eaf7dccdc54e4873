"""Several keywords in one item of a flat field, as older programs and scripts wrote them."""

import re
from collections.abc import Set

from phototagger.core.tags import tidy_name
from phototagger.media.keywords.fields import KeywordFields
from phototagger.media.keywords.names import IPTC_BYTES, covered_names, cut_names, flat_key

# Not the comma of "1,000", "Washington, D.C." or "Sammy Davis, Jr.".
_COMMA = re.compile(r"(?!(?<=\d),\d),(?! (?:(?:[A-Z]\.){2}|(?:Jr|Sr|Inc|Ltd)\b))")
_END_OF_SENTENCE = re.compile(r"[^\W\d]{5}[.!?] ")
_MOST_WORDS_A_KEYWORD = 3  # On average. With more, the commas are those of a caption.


def split_joined(fields: KeywordFields) -> dict[str, list[str]]:
    """Return the keywords in each flat item that is a list of them."""
    items = {item for field in fields.flat for item in field if "," in item or ";" in item}
    if not items:
        return {}
    whole = covered_names([*fields.exact_paths, *fields.slashed_paths, *zip(fields.people)])
    flat = [set(map(flat_key, field)) for field in fields.flat]
    # A program that wrote several items knew how to keep keywords apart.
    listed = set().union(*(keys for keys in flat if len(keys) > 1))
    cut = cut_names(zip(map(tidy_name, items)))  # These are dropped, not split.
    known, iptc, lists = whole | listed, set(fields.iptc), {}
    for item in items:
        if (key := flat_key(item)) in whole or key in cut:
            continue
        if ";" in item:
            pieces = _trimmed(item.split(";"))
        else:
            pieces = _trimmed(_COMMA.split(item))
            pieces = _rejoined(pieces, known) if len(pieces) > 2 else pieces
            parts = set(map(flat_key, pieces))
            is_shown_apart = parts <= whole or any(parts <= f and key not in f for f in flat)
            if not is_shown_apart and _is_one_name(item, pieces, key in listed):
                continue
        if pieces and not _is_prose(item, pieces):
            is_cut = item in iptc and _fills_iptc(item) and item.rstrip()[-1] not in ",;"
            lists[item] = pieces[:-1] if is_cut and len(pieces) > 1 else pieces
    return lists


def _trimmed(pieces: list[str]) -> list[str]:
    return [piece.strip() for piece in pieces if piece.strip()]


def _rejoined(pieces: list[str], names: Set[str]) -> list[str]:
    """Put together the halves of each name that has a comma."""
    joined: list[str] = []
    for piece in pieces:
        if joined and flat_key(name := f"{joined[-1]}, {piece}") in names:
            joined[-1] = name
        else:
            joined.append(piece)
    return joined


def _is_one_name(item: str, pieces: list[str], is_listed: bool) -> bool:
    """Tell "Rivera, Ana" from "heron, lake" and "Oslo,Norway"."""
    if ", " not in item:
        return False
    return is_listed or (item.count(", ") == 1 and not any(piece[0].islower() for piece in pieces))


def _is_prose(item: str, pieces: list[str]) -> bool:
    is_wordy = len(item.split()) > _MOST_WORDS_A_KEYWORD * len(pieces)
    return is_wordy or bool(_END_OF_SENTENCE.search(item))


def _fills_iptc(item: str) -> bool:
    """Say whether an item ends at IPTC's limit, or short of it by a character that was cut."""
    size = len(item.encode(errors="replace"))
    return IPTC_BYTES in (size, len(item)) or (not item.isascii() and 0 < IPTC_BYTES - size < 3)
