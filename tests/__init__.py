import os

import pytest


def unavailable(what):
    """Skip for want of something that CI must have; there, fail."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)
