"""Finding photos by a description."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Match
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.snapshot.names import BLANKS
from phototagger.snapshot.space import stable_sample

_SHORTLIST, _MOST_FITTING, _SAMPLE = 1000, 5000, 200
# How much better than "a photo of something" words must fit. SigLIP's own odds are 1% there.
_PLAUSIBLE = 0.035

NEEDS_A_MODEL = (
    "Searching by description needs a SigLIP model: run"
    " `phototagger download --descriptor siglip2`, then `import --descriptor siglip2`."
)


def reads_words(catalog: Catalog) -> bool:
    return catalog.descriptor.embed_text is not None and catalog.descriptor.is_installed()


def search(index: Index, text: str, top: int) -> list[Match]:
    if not text.strip():
        raise PhototaggerError("Describe the photo in a few words.")
    space, catalog = index.space(), index.catalog()
    if not (embed := catalog.descriptor.embed_text):
        raise PhototaggerError(NEEDS_A_MODEL)
    words = embed(text.strip().lower())[None]
    guide = space.projection.direction(words)[0]
    shortlist, _ = space.nearest(guide, _SHORTLIST + top, space.among(catalog.photos.exists))
    cosines = index.vectors(catalog).read(shortlist) @ words[0]
    return [
        Match(photo := int(shortlist[at]), catalog.photos.path(photo), float(cosines[at]))
        for at in largest(cosines, top)
    ]


def fitting(index: Index, catalog: Catalog, text: str, among: Mask) -> tuple[Ints, Vector]:
    """Return those of the photos that plausibly fit a description, and how well."""
    space, vectors = index.space(), index.vectors(catalog)
    if not (embed := catalog.descriptor.embed_text) or not reads_words(catalog):
        raise PhototaggerError(NEEDS_A_MODEL)
    if not len(photos := space.among(among)):
        return photos, np.empty(0)
    words = _meaning(embed, text.strip().lower())
    blank = np.mean([_meaning(embed, each) for each in BLANKS], axis=0)
    least = (vectors.read(stable_sample(space.ids, _SAMPLE)) @ blank).mean() + _PLAUSIBLE
    ranked, _ = space.nearest(space.projection.direction(words[None])[0], _MOST_FITTING, photos)
    # That order is rough, and exact cosines come from the disk, so stop once none fits.
    cosines = np.full(len(ranked), -1.0)
    for start in range(0, len(ranked), _SHORTLIST):
        block = slice(start, start + _SHORTLIST)
        cosines[block] = vectors.read(ranked[block]) @ words
        if cosines[block].max() < least:
            break
    return ranked[cosines >= least], cosines[cosines >= least]


@lru_cache(maxsize=64)
def _meaning(embed: Callable[[str], Vector], text: str) -> Vector:
    """The window asks its query again after every edit."""
    return embed(text)
