"""Names that lost their case or the form of their accents on the way through another system."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

from phototagger.core.tags import name_key


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def speller(photos: Iterable[str]) -> Callable[[str], str]:
    """Return a function that spells a name or a stem as the only photo that it can mean does."""
    spellings = defaultdict(set)
    for photo in map(composed, photos):
        for name in photo, photo.rpartition(".")[0]:
            spellings[name_key(name)].add(name)

    def spell(name: str) -> str:
        known = spellings.get(name_key(name), ())
        return next(iter(known)) if len(known) == 1 else composed(name)

    return spell
