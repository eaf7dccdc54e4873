"""Names that lost their case or the form of their accents on the way through another system."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from phototagger.core.tags import name_key


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


class Spellings:
    """The names and stems of a folder's photos."""

    def __init__(self, photos: Iterable[str]) -> None:
        self._exact = set(map(composed, photos))
        self._exact |= {name.rpartition(".")[0] for name in self._exact}

    def of(self, name: str) -> str:
        """Return a name or a stem as the only photo that it can mean spells it."""
        if (name := composed(name)) in self._exact:
            return name
        alike = self._loose.get(name_key(name), [])
        return alike[0] if len(alike) == 1 else name

    @cached_property
    def _loose(self) -> dict[str, list[str]]:
        by_key = defaultdict(list)
        for name in self._exact:
            by_key[name_key(name)].append(name)
        return by_key
