"""Pixels in, vectors out. To add a descriptor, list it in `DESCRIPTORS`."""

from pathlib import Path

from phototagger.core.errors import PhototaggerError, choose
from phototagger.descriptors.classic import CLASSIC
from phototagger.descriptors.descriptor import Descriptor
from phototagger.descriptors.siglip import SIGLIP, SIGLIP2

# Best first: a new library takes the first that needs no download.
DESCRIPTORS = {each.name: each for each in (SIGLIP2, SIGLIP, CLASSIC)}


def available(name: str | None) -> Descriptor:
    """Return a descriptor that needs no download: this one, or with None the best."""
    if name is None:
        return next(each for each in DESCRIPTORS.values() if each.has_weights())
    if not (found := choose("descriptor", name, DESCRIPTORS)).has_weights():
        raise PhototaggerError(
            f"The {name} model is not on this computer:"
            f" get it with `phototagger download --descriptor {name}`."
        )
    return found


def to_install(name: str | None, folder: Path | None) -> Descriptor:
    """Return the descriptor of this name, else the one whose files are in the folder."""
    found = (each.name for each in DESCRIPTORS.values() if folder and each.is_in(folder))
    # Programs rely on getting siglip when they name none, whichever descriptor is best.
    return choose("descriptor", name or next(found, SIGLIP.name), DESCRIPTORS)
