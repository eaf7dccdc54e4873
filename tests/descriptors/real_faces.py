"""The real face model, and pictures with faces. Import a fixture into a test module to use it."""

import platformdirs
import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from phototagger.descriptors import faces
from tests import unavailable


@pytest.fixture(scope="module")
def real_faces(tmp_path_factory):
    """Use the model in the user's own cache, or install it for the tests without a download."""
    cache = platformdirs.user_cache_path("phototagger", False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHOTOTAGGER_CACHE", str(cache))
        if faces.missing() or faces.download_bytes():
            unavailable("dlib or its weights are not installed")
        if not faces.is_installed():
            patch.setenv("PHOTOTAGGER_CACHE", str(tmp_path_factory.getbasetemp() / "face model"))
            faces.install()
        yield


def head(side=200):
    """Return a square with a face in its middle, from matplotlib's public-domain portrait."""
    with get_sample_data("grace_hopper.jpg") as file:
        return Image.open(file).crop((85, 35, 445, 395)).resize((side, side))


def group(size, *heads):
    """Return a picture with a head of each (side, x, y), centred there."""
    picture = Image.new("RGB", size, "slategrey")
    for side, x, y in heads:
        picture.paste(head(side), (x - side // 2, y - side // 2))
    return picture


def centre(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
