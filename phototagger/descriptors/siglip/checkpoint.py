"""What differs between the two SigLIP models. Their layers are the same."""

from pathlib import Path
from typing import NamedTuple

from PIL.Image import Resampling

from phototagger.core.locations import cache_folder
from phototagger.descriptors.siglip.tokens import EnglishTokenizer, GemmaTokenizer, Tokenizer
from phototagger.descriptors.weights.installing import Official


class Checkpoint(NamedTuple):
    identity: str
    """Changes whenever new vectors could no longer be compared with stored ones."""
    repository: str
    revision: str
    files: tuple[Official, Official]
    """The weights and the tokenizer."""
    resampling: Resampling
    exact_layers: int
    """How many of the vision tower's first layers lose too much in eight bits."""
    merges: tuple[int, ...]
    """How many of a photo's 196 tokens the processor merges into others in each layer."""
    tokenizer: type[Tokenizer]
    prompt: str

    @property
    def folder(self) -> Path:
        """Where the model is, or will be, installed."""
        return cache_folder() / self.identity


FIRST = Checkpoint(
    "siglip-1",
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    (
        Official(
            "model.safetensors",
            812_672_320,
            "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
        ),
        Official(
            "tokenizer.json",
            2_399_357,
            "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
        ),
    ),
    resampling=Resampling.BICUBIC,
    exact_layers=0,
    merges=(0, 0, 0, 0, 52, 0, 0, 30, 24, 0, 48, 0),
    tokenizer=EnglishTokenizer,
    prompt="a photo of {}.",
)

SECOND = Checkpoint(
    "siglip2-1",
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    (
        Official(
            "model.safetensors",
            1_500_800_904,
            "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        ),
        Official(
            "tokenizer.json",
            34_363_039,
            "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
        ),
    ),
    resampling=Resampling.BILINEAR,
    exact_layers=1,
    merges=(0, 0, 0, 0, 40, 0, 18, 0, 42, 0, 48, 0),
    tokenizer=GemmaTokenizer,
    prompt="{}",  # English words around a name would spoil it in other languages.
)
