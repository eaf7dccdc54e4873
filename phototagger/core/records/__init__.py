"""What a `Library` returns. Tags are in their written form, such as `animals|birds`."""

from phototagger.core.records.catalogues import CatalogueReport, FoundCatalogue
from phototagger.core.records.describing import DescribingDevice, TrialScope
from phototagger.core.records.files import (
    Checkup,
    DescriptorStatus,
    Exported,
    Failure,
    ImportReport,
    Pending,
    Restored,
    Written,
)
from phototagger.core.records.people import Face, FaceGroup, FaceStatus
from phototagger.core.records.photos import (
    Completion,
    Found,
    Match,
    Neighbour,
    Neighbours,
    Photo,
    QueryPart,
)
from phototagger.core.records.relocating import Relocation
from phototagger.core.records.reranking import Device, DeviceKind, DeviceShare, Timing
from phototagger.core.records.suggestions import (
    Candidate,
    Guess,
    HeadingGuesses,
    Outing,
    Suggestion,
    Suggestions,
    UndoStep,
)
from phototagger.core.records.training import BeforeAndAfter, Chunklet, TagQuality, Training

__all__ = [
    "BeforeAndAfter",
    "Candidate",
    "CatalogueReport",
    "Checkup",
    "Chunklet",
    "Completion",
    "DescribingDevice",
    "DescriptorStatus",
    "Device",
    "DeviceKind",
    "DeviceShare",
    "Exported",
    "Face",
    "FaceGroup",
    "FaceStatus",
    "Failure",
    "Found",
    "FoundCatalogue",
    "Guess",
    "HeadingGuesses",
    "ImportReport",
    "Match",
    "Neighbour",
    "Neighbours",
    "Outing",
    "Pending",
    "Photo",
    "QueryPart",
    "Relocation",
    "Restored",
    "Suggestion",
    "Suggestions",
    "TagQuality",
    "Timing",
    "Training",
    "TrialScope",
    "UndoStep",
    "Written",
]
