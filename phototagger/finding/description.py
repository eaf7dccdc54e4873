"""Finding photos by a description."""

from phototagger.algorithms.nearest import largest
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Match
from phototagger.snapshot.index import Index

_SHORTLIST = 1000


def search(index: Index, text: str, top: int) -> list[Match]:
    if not text.strip():
        raise PhototaggerError("Describe the photo in a few words.")
    space, catalog = index.space(), index.catalog()
    if not (embed := catalog.descriptor.embed_text):
        raise PhototaggerError(
            "Searching by description needs a SigLIP model: run"
            " `phototagger download --descriptor siglip2`, then `import --descriptor siglip2`."
        )
    words = embed(text.strip().lower())[None]
    guide = space.projection.direction(words)[0]
    shortlist, _ = space.nearest(guide, _SHORTLIST + top, space.among(catalog.photos.exists))
    cosines = index.vectors(catalog).read(shortlist) @ words[0]
    return [
        Match(photo := int(shortlist[at]), catalog.photos.path(photo), float(cosines[at]))
        for at in largest(cosines, top)
    ]
