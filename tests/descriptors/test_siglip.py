"""The real models. scripts/compare_siglip.py made the references with transformers."""

# ruff: noqa: F811

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from phototagger.core.errors import Cancelled
from phototagger.core.locations import bundled
from phototagger.descriptors.descriptor import sample_picture
from phototagger.descriptors.siglip import as_descriptor
from phototagger.descriptors.siglip.cache import TOKENIZER
from phototagger.descriptors.siglip.checkpoint import SECOND
from phototagger.descriptors.siglip.towers import SIZE, describe, embed_text
from phototagger.snapshot.names import Names
from tests.descriptors.real_siglip import model  # noqa: F401


@pytest.fixture
def reference(model):
    name = model.identity.removesuffix("-1")
    with np.load(Path(__file__).with_name(f"{name}_reference.npz")) as arrays:
        return dict(arrays)


def embed_texts(model, texts):
    return np.array([embed_text(model, text) for text in texts])


def test_a_photo_matches_transformers(model, reference):
    vector = describe(model, sample_picture())
    assert (vector.shape, vector.dtype) == ((SIZE,), np.float32)
    assert np.linalg.norm(vector) == pytest.approx(1)
    assert vector @ reference["picture"] > 0.98
    assert describe(model._replace(merges=()), sample_picture()) @ reference["picture"] > 0.99


def test_tokens_match_transformers(model, reference):
    tokenizer = model.tokenizer(model.folder / TOKENIZER)
    ids = [tokenizer(text) for text in reference["texts"].tolist()]
    assert np.array_equal(ids, reference["ids"])


def test_texts_match_transformers(model, reference):
    rows = embed_texts(model, reference["texts"].tolist())
    assert np.all(np.sum(rows * reference["text_vectors"], axis=1) > 0.995)


def test_words_find_their_pictures(model):
    pictures = [Image.new("RGB", (1, 900), "red"), Image.new("L", (300, 300)), sample_picture()]
    words = embed_texts(model, ["plain red", "plain black", "a fractal"])
    cosines = np.array([words @ describe(model, picture) for picture in pictures])
    assert cosines.argmax(axis=0).tolist() == [0, 1, 2]


@pytest.mark.parametrize("model", [SECOND], indirect=True, ids=["siglip2"])
@pytest.mark.parametrize("colours", ["Rot Grün Gelb", "rojo verde amarillo", "红色 绿色 黄色"])
def test_other_languages_find_their_pictures(model, colours):
    words = np.array([*map(as_descriptor("", "", model).embed_text, colours.split())])
    pictures = [Image.new("RGB", (9, 9), colour) for colour in ("red", "green", "yellow")]
    assert [(words @ describe(model, each)).argmax() for each in pictures] == [0, 1, 2]


def test_any_text_has_a_vector(model):
    rows = embed_texts(model, ["", "\udcff\0", "dog " * 50_000])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)


def test_a_vector_depends_on_neither_company_thread_nor_separator(model):
    with ThreadPoolExecutor() as threads:
        alone, together = threads.map(embed_texts, [model] * 2, [["sea lion"], ["cat", "Sea_Lion"]])
    assert np.array_equal(alone[0], together[1])


def test_reading_names_can_be_cancelled_between_them(model, tmp_path):
    def stop_after_one(stage, done, total):
        if done == 1:
            raise Cancelled

    descriptor = as_descriptor("", "", model)
    with pytest.raises(Cancelled):
        Names(tmp_path / "names.npz", descriptor).read(["a", "b", "c"], stop_after_one)
    assert Names(tmp_path / "names.npz", descriptor).count == 1


def test_asking_about_the_model_loads_no_heavy_library():
    code = (
        "import sys; from phototagger.descriptors import available; available(None);"
        "assert not {'onnx', 'onnxruntime', 'tokenizers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_starter_vocabulary_is_tidy():
    lines = bundled("resources", "starter_vocabulary.txt").read_text("utf-8").splitlines()
    names = [line for line in lines if line and not line.startswith("#")]
    assert 300 <= len(names) == len(set(names)) <= 400
    assert names == [name.strip().lower() for name in names]
