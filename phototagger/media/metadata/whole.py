"""All the metadata of a photo, from one opening of it. exiv2 takes longer than all the rest."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from phototagger.core.shots import Shot
from phototagger.media.binary import mapped
from phototagger.media.keywords import Keywords
from phototagger.media.metadata.exiv import opened
from phototagger.media.metadata.fields import opened_fields, stated_details
from phototagger.media.metadata.keywords import opened_keywords
from phototagger.media.metadata.shot import stated_shot
from phototagger.media.metadata.texts import opened_texts


class Metadata(NamedTuple):
    keywords: Keywords
    details: dict[str, str]
    """These two are what the photo itself holds."""
    fields: dict[str, str | None]
    shot: Shot


def read_metadata(path: Path, sidecars: Sequence[Path]) -> Metadata:
    """Return what `keywords_in`, `read_details`, `read_fields` and `read_shot` do."""
    with path.open("rb") as file:
        image, xmps = opened(content := mapped(file))
        text_of = opened_texts(image, xmps)
        return Metadata(
            opened_keywords(content, image, xmps),
            stated_details(text_of),
            opened_fields(path, sidecars, text_of, xmps),
            stated_shot(path, text_of),
        )
