"""When the window trains without being asked."""

from phototagger.snapshot.decisions import has_any
from phototagger.snapshot.index import Index
from phototagger.store import journal
from phototagger.suggesting import evidence

_FEWEST_CHANGES, _SHARE_CHANGED = 20, 0.15


def is_training_due(index: Index) -> bool:
    """Tell whether enough has changed since the last training to make another worthwhile."""
    model, tagged = index.model(), int(has_any(index.catalog().decisions.given).sum())
    if model is None or tagged < _FEWEST_CHANGES:
        return tagged >= _FEWEST_CHANGES
    terms = evidence.priors().keys()
    if model.claims is None or (model.weights and evidence.terms_of(model.weights) != terms):
        return True
    with index.store.reading() as db:
        changed = len(journal.news_since(db, model.head).decided)
    return changed >= max(_FEWEST_CHANGES, _SHARE_CHANGED * tagged)
