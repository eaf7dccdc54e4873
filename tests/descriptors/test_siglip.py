"""The real model. scripts/compare_siglip.py made the reference with transformers."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tokenizers import Tokenizer

from phototagger.core.errors import Cancelled
from phototagger.core.locations import bundled
from phototagger.descriptors import siglip
from phototagger.descriptors.siglip import SIGLIP
from phototagger.descriptors.siglip.building import sample_picture
from phototagger.descriptors.siglip.cache import TOKENIZER, model_folder
from phototagger.descriptors.siglip.towers import token_ids
from phototagger.snapshot.names import Names
from tests.descriptors.real_siglip import real_siglip  # noqa: F401

needs_model = pytest.mark.usefixtures("real_siglip")


@pytest.fixture
def reference():
    with np.load(Path(__file__).with_name("siglip_reference.npz")) as arrays:
        return dict(arrays)


def embed_texts(texts):
    return np.array([*map(siglip.embed_text, texts)])


@needs_model
def test_a_photo_matches_transformers(reference):
    vector = siglip.describe(sample_picture())
    assert (vector.shape, vector.dtype) == ((SIGLIP.size,), np.float32)
    assert np.linalg.norm(vector) == pytest.approx(1)
    assert vector @ reference["picture"] > 0.99


@needs_model
def test_tokens_match_transformers(reference):
    tokenizer = Tokenizer.from_file(str(model_folder() / TOKENIZER)).compile()
    ids = [token_ids(tokenizer, text) for text in reference["texts"].tolist()]
    assert np.array_equal(ids, reference["ids"])


@needs_model
def test_texts_match_transformers(reference):
    rows = embed_texts(reference["texts"].tolist())
    assert np.all(np.sum(rows * reference["text_vectors"], axis=1) > 0.995)


@needs_model
def test_words_find_their_pictures():
    pictures = [Image.new("RGB", (1, 900), "red"), Image.new("L", (300, 300)), sample_picture()]
    words = embed_texts(["plain red", "plain black", "a fractal"])
    cosines = np.array([words @ siglip.describe(picture) for picture in pictures])
    assert cosines.argmax(axis=0).tolist() == [0, 1, 2]


@needs_model
def test_any_text_has_a_vector():
    rows = embed_texts(["", "\udcff\0", "dog " * 50_000])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)


@needs_model
def test_a_vector_depends_on_neither_company_thread_nor_separator():
    with ThreadPoolExecutor() as threads:
        alone, together = threads.map(embed_texts, [["sea lion"], ["cat", "Sea_Lion"]])
    assert np.array_equal(alone[0], together[1])


@needs_model
def test_reading_names_can_be_cancelled_between_them(tmp_path):
    def stop_after_one(stage, done, total):
        if done == 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        Names(tmp_path / "names.npz", SIGLIP).read(["a", "b", "c"], stop_after_one)
    assert Names(tmp_path / "names.npz", SIGLIP).count == 1


def test_asking_about_the_model_loads_no_heavy_library():
    code = (
        "import sys; from phototagger.descriptors import siglip; siglip.has_weights();"
        "assert not {'onnx', 'onnxruntime', 'tokenizers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_starter_vocabulary_is_tidy():
    lines = bundled("resources", "starter_vocabulary.txt").read_text("utf-8").splitlines()
    names = [line for line in lines if line and not line.startswith("#")]
    assert 300 <= len(names) == len(set(names)) <= 400
    assert names == [name.strip().lower() for name in names]
