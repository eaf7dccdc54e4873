"""Fitting the confidence of a face's name on named faces, each asked about without its own day."""

import numpy as np

from phototagger.algorithms.confidence import fit_logistic
from phototagger.algorithms.faces.matching import TERMS
from phototagger.core.arrays import small_matrices
from phototagger.core.progress import Progress
from phototagger.snapshot.model import Weights
from phototagger.snapshot.people import SURE, People
from phototagger.snapshot.space import stable_sample
from phototagger.suggesting.evidence.faces import compare

_MOST_QUESTIONS, _FEWEST_ANSWERS = 400, 20
_STRANGERS = 3.0  # For each face of someone who has a name.


@small_matrices()
def fitted_face_weights(people: People | None, progress: Progress) -> Weights | None:
    """Each face is a yes for its own person. For the likeliest other, it stands for a stranger."""
    if not people:
        return None
    faces, days = people.faces, people.catalog.photos.contexts.days
    asked = stable_sample(np.flatnonzero(people.weights >= SURE), _MOST_QUESTIONS)
    terms, right = [], []
    for done, face in enumerate(asked.tolist()):
        progress("Fitting confidence", done, len(asked))
        photo, tag = faces.photo[face], people.tags[face]
        hidden = np.union1d(photo, np.flatnonzero(days == days[photo]))
        (found,) = compare(people, faces.vectors(np.array([face])), hidden)
        own, others = ([each for each in found if (each.tag == tag) == same] for same in (1, 0))
        for each in *own, *others[:1]:
            terms.append(each.terms)
            right.append(each.tag == tag)
    if min(sum(right), len(right) - sum(right)) < _FEWEST_ANSWERS:
        return None
    priors, deviations = np.array([*TERMS.values()]).T
    fitted = fit_logistic(
        np.array(terms), np.array(right), np.where(right, 1, _STRANGERS), priors, deviations
    )
    return dict(zip(TERMS, fitted.tolist(), strict=True))
