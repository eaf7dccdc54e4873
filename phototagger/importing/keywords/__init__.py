"""Following the keywords that other programs keep in files.

Only what changed in a source since its last reading is applied, or a stale field would revive a
removed tag. Each change is first put in the library's own words (`aliases`), and then set aside if
it only shows that the program had not read our writes (`stale`).
"""

from collections.abc import Iterable
from functools import partial

from phototagger.importing.keywords.aliases import find_aliases
from phototagger.importing.keywords.details import follow_details
from phototagger.importing.keywords.saves import load_saves, store_saves
from phototagger.importing.keywords.stale import stale_in
from phototagger.importing.keywords.tags import carried_tags, follow_tags
from phototagger.store.journal import Edit, waiting_edits
from phototagger.store.tables.keywords import Readings
from phototagger.store.tables.tags import find_tag


def follow_keywords(edit: Edit, photo_ids: Iterable[int], readings: Readings) -> set[int]:
    """Store new readings of these photos' sources. Return the photos that it changed."""
    saves = load_saves(edit.db, photo_ids, readings)
    carried, waiting = carried_tags(edit.db, saves), waiting_edits(edit.db, saves)
    find_aliases(edit.db, saves, carried)
    stale = {
        save: stale_in(save, [each for each in its if each is not save], partial(find_tag, edit.db))
        for its in saves.values()
        for save in its
    }
    store_saves(edit.db, saves)
    retagged = follow_tags(edit, saves, stale, carried, waiting)
    return retagged | follow_details(edit, saves, stale, waiting)
