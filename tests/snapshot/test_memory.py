"""At a million photos, a catalog that is left behind takes 300 MB, and a space 800."""

import gc
import weakref
from copy import copy

from phototagger.snapshot.names import NameScores
from phototagger.suggesting.context import by_context


def test_suggesting_keeps_no_catalog_that_has_been_replaced(tagged, fresh):
    old = weakref.ref(tagged.catalog())
    by_context(tagged._index, [old().require(fresh[0])])
    tagged.suggest(fresh[0], preset="paper")
    tagged.accept("new", fresh[1])
    tagged.suggest(fresh[0])
    gc.collect()
    assert old() is None


def test_the_scores_of_names_outlast_a_space_without_keeping_it(tagged):
    space = tagged._index.space()
    scores, old = NameScores(earlier := copy(space), None), weakref.ref(earlier)
    del earlier
    assert scores.suits(space)
    assert old() is None
