"""The real models, for tests that need them. Import a fixture into a test module to use it."""

from contextlib import contextmanager

import platformdirs
import pytest

from phototagger.descriptors.siglip.cache import is_installed
from phototagger.descriptors.siglip.checkpoint import FIRST, SECOND


@contextmanager
def _installed(model):
    """Point the cache at the user's own."""
    cache = platformdirs.user_cache_path("phototagger", False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHOTOTAGGER_CACHE", str(cache))
        if not is_installed(model.folder):
            pytest.skip(f"{model.repository} is not installed in {cache}")
        yield model


@pytest.fixture(scope="module")
def real_siglip():
    with _installed(FIRST) as model:
        yield model


@pytest.fixture(params=[FIRST, SECOND], ids=["siglip", "siglip2"])
def model(request):
    with _installed(request.param) as model:
        yield model
