"""SigLIP 2's tokenizer, on a vocabulary small enough to follow."""

import pytest

from phototagger.descriptors.siglip.checkpoint import SECOND
from phototagger.descriptors.siglip.tokens import GemmaTokenizer
from tests.descriptors.tiny_siglip import PIECES, write_tiny_model


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("DOG dog", "dog ▁dog"),
        (" dog_\t dog\n", "dog ▁dog"),
        ("doog", "do og"),  # "oo" comes later in the vocabulary than both.
        ("ooog", "oo og"),
        ("ooo", "oo o"),
        ("E\u0301", "é"),
        ("東", "<0xE6> <0x9D> <0xB1>"),
        ("\udcff", "<0x3F>"),
        ("<eos>", "<0x65> o <0x73>"),
        ("dog " * 50_000, "dog" + " ▁dog" * 62),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_a_text_is_split_ended_and_padded(tmp_path, text, expected):
    write_tiny_model(tmp_path, SECOND)
    kept = GemmaTokenizer.install(tmp_path / "tokenizer.json", tmp_path / "installed")
    assert set(PIECES) - {PIECES[at] for at in kept} == {"D", "Dog"}
    (ids,) = GemmaTokenizer(tmp_path / "installed")(text)
    assert [PIECES[at] for at in kept[ids]] == [*expected.split(), "<eos>", *["<pad>"] * 63][:64]
