"""phototagger learns your own tags from your own photos.

The names exported here are the public API. They load on first use, so that a command pays only
for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phototagger.algorithms.lce import LCE as LCE
    from phototagger.algorithms.prca import PRCA as PRCA
    from phototagger.algorithms.rerank.methods import Reranking as Reranking
    from phototagger.algorithms.rerank.methods import rerank as rerank
    from phototagger.core.settings import Settings as Settings
    from phototagger.core.tags import State as State

_EXPORTS = {
    "algorithms.lce": "LCE",
    "algorithms.prca": "PRCA",
    "algorithms.rerank.methods": "Reranking rerank",
    "core.errors": "Cancelled DamagedLibrary DeviceError NotDescribed PhototaggerError",
    "core.records": "BeforeAndAfter Candidate CatalogueReport Checkup Chunklet Completion"
    " DescribingDevice DescriptorStatus Device DeviceShare Exported Face FaceGroup FaceStatus"
    " Failure Found FoundCatalogue Guess HeadingGuesses ImportReport Match Neighbour Neighbours"
    " Outing Pending Photo QueryPart Relocation Restored Suggestion Suggestions TagQuality Timing"
    " Training Written",
    "core.settings": "Settings",
    "core.tags": "State",
    "evaluation.results": "Band Calibration ColdStart Evaluation Example HeadingScores Scores",
    "library": "Library Survey",
}
_HOMES = {name: home for home, names in _EXPORTS.items() for name in names.split()}
if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
