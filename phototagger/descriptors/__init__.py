"""Pixels in, vectors out. To add a descriptor, list it in `DESCRIPTORS`."""

from phototagger.core.errors import PhototaggerError, choose
from phototagger.descriptors.classic import CLASSIC
from phototagger.descriptors.descriptor import Descriptor
from phototagger.descriptors.siglip import SIGLIP, SIGLIP2

# Best first: a new library takes the first that needs no download.
DESCRIPTORS = {each.name: each for each in (SIGLIP, SIGLIP2, CLASSIC)}


def available(name: str | None) -> Descriptor:
    """Return a descriptor that needs no download: this one, or with None the best."""
    if name is None:
        return next(each for each in DESCRIPTORS.values() if each.has_weights())
    if not (found := choose("descriptor", name, DESCRIPTORS)).has_weights():
        raise PhototaggerError(
            f"The {name} model is not on this computer: get it with `phototagger download`."
        )
    return found
