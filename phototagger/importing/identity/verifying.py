"""Making sure that a file holds a known picture, without changing the library. Workers run this."""

from phototagger.core.files import File
from phototagger.core.shots import Shot
from phototagger.importing.identity.likeness import alike
from phototagger.importing.pixels import thumbnail
from phototagger.media.scan import FoundFile
from phototagger.store.derived import Thumbnails


def holds_picture(thumbnails: Thumbnails, namesakes: tuple[File, FoundFile]) -> bool:
    """Tell whether what was found is a stored file's picture, perhaps retouched."""
    from phototagger.media.binary import mapped
    from phototagger.media.formats import fingerprint
    from phototagger.media.metadata.shot import read_shot

    file, found = namesakes
    if not (file.raw or file.video):  # Theirs comes from their decoders.
        with found.path.open("rb") as opened:
            if fingerprint(mapped(opened)) == file.fingerprint:
                return True
    jpeg, picture = thumbnail(found.path)
    if picture["fingerprint"] == file.fingerprint:
        return True
    if not file.thumbnail or Shot.of(file).is_another(read_shot(found.path)):
        return False
    return alike(thumbnails.read(file.thumbnail), jpeg)
