"""The camera's maker and model."""

from phototagger.media.fields.field import Field, TextOf


def _read(text_of: TextOf) -> str | None:
    maker, model = text_of("Exif.Image.Make"), text_of("Exif.Image.Model")
    # Canon and Nikon repeat their name in the model.
    is_named = model.lower().startswith(maker.lower().partition(" ")[0])
    return (model if is_named else f"{maker} {model}".strip()) or None


CAMERA = Field("camera", _read)
