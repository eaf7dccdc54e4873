"""What a tag's spelling and place in the tree say of whether it is a person's name."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Mask
from phototagger.core.tags import loose_key
from phototagger.snapshot.vocabulary import Vocabulary

BY_FACES = "faces"
"""What a person's tag is judged by."""

_HEADINGS = (
    "people person persons name names who face faces family friend friends relatives colleagues"
    " personen leute menschen familie freunde mensen vrienden personnes gens famille amis personas"
    " gente familia amigos persone famiglia amici pessoas personer familj ihmiset henkilöt osoby"
    " ludzie rodzina lidé emberek kişiler люди семья друзья άτομα 人 人物 家族 家人 사람 인물 가족"
)
_HEADING_KEYS = set(loose_key(_HEADINGS).split())


class NameHints(NamedTuple):
    """Over tags. None of them has children, or is judged by something else."""

    chosen: Mask
    """The user has them judged by faces."""
    headed: Mask
    """Under a heading such as People."""
    capitalised: Mask
    """Or in a script that has no capitals."""
    possible: Mask


@lru_cache(maxsize=2)
def name_hints(vocabulary: Vocabulary) -> NameHints:
    chosen, headed, capitalised, possible = np.zeros((4, vocabulary.size), bool)
    for tag in vocabulary.alphabetical:  # Parents come first.
        parent, name = vocabulary.rows[tag][:2]
        chosen[tag] = vocabulary.judged_by[tag] == BY_FACES
        possible[tag] = vocabulary.judged_by[tag] in (None, BY_FACES)
        capitalised[tag] = name[:1].isalpha() and not name.islower()
        if parent:
            headed[tag] = headed[parent] or is_people_heading(vocabulary.rows[parent].name)
            possible[parent] = False
    return NameHints(chosen & possible, headed & possible, capitalised & possible, possible)


def is_people_heading(name: str) -> bool:
    """It may be numbered or decorated, as in "2 WHO" and "[People]"."""
    return not _HEADING_KEYS.isdisjoint(re.findall(r"[^\W\d_]+", loose_key(name)))
