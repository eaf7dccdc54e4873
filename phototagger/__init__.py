"""phototagger learns your own tags from your own photos.

The names exported here are the public API. They load on first use, so that a command pays only
for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phototagger.algorithms.lce import LCE
    from phototagger.algorithms.prca import PRCA
    from phototagger.algorithms.rerank.rlsim import rerank
    from phototagger.core.errors import Cancelled, PhototaggerError
    from phototagger.library import Library

__all__ = ["LCE", "PRCA", "Cancelled", "Library", "PhototaggerError", "rerank"]

_HOMES = {
    "LCE": "algorithms.lce",
    "PRCA": "algorithms.prca",
    "Cancelled": "core.errors",
    "Library": "library",
    "PhototaggerError": "core.errors",
    "rerank": "algorithms.rerank.rlsim",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
