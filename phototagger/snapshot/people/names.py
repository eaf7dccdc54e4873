"""What a tag's spelling and place in the tree say of whether it is a person's name."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Mask
from phototagger.core.tags import is_people_heading
from phototagger.snapshot.vocabulary import Vocabulary

BY_FACES = "faces"
"""What a person's tag is judged by."""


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
