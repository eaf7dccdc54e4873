"""The names of XMP sidecars."""

from collections import defaultdict
from collections.abc import Collection

from phototagger.media.formats import SIDECAR
from phototagger.media.sidecars.spelling import Spellings, composed


def match_sidecars(photos: Collection[str], sidecars: Collection[str]) -> dict[str, list[str]]:
    """Return each photo's `IMG.ext.xmp` and then its `IMG.xmp`."""
    if not sidecars:
        return {}
    spell, by_owner = Spellings(photos).of, defaultdict(list)
    # Of two spellings, the photo's own comes first.
    owners = {name: composed(name[: -len(SIDECAR)]) for name in sorted(sidecars)}
    for name in sorted(owners, key=lambda name: spell(owners[name]) != owners[name]):
        by_owner[spell(owners[name])].append(name)
    return {
        photo: by_owner.get(name, [])[:1] + by_owner.get(name.rpartition(".")[0], [])[:1]
        for photo, name in zip(photos, map(composed, photos), strict=True)
    }
