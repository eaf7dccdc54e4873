"""Each way of running the installed vision tower, against the model written out plainly."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, ward

from phototagger.core.arrays import unit_rows
from phototagger.descriptors.siglip import graphs
from phototagger.descriptors.siglip.products import Rounded
from phototagger.descriptors.siglip.vision import avx2
from phototagger.descriptors.siglip.vision.encoder import Encoder
from phototagger.descriptors.siglip.vision.layers import read_layers
from phototagger.descriptors.siglip.vision.merging import attention_received, merge
from phototagger.descriptors.siglip.vision.portable import portable_graph
from phototagger.descriptors.weights.sessions import open_session
from tests.descriptors.test_siglip_graphs import PATCHES, Plain
from tests.descriptors.tiny_siglip import write_tiny_model

needs_avx2 = pytest.mark.skipif(not avx2.can_run(), reason="this processor has no AVX2")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def plain(tmp_path):
    return Plain(write_tiny_model(tmp_path), "vision_model")


def installed(folder, exact_layers=0, *, quantised):
    graph = graphs.vision_graph(folder / "model.safetensors", exact_layers, quantised=quantised)
    (folder / "vision.onnx").write_bytes(graph)
    return read_layers(folder / "vision.onnx")


@pytest.mark.parametrize("short_sums", [False, pytest.param(True, marks=needs_avx2)])
@pytest.mark.parametrize(("exact_layers", "quantised"), [(0, False), (0, True), (1, True)])
def test_the_encoder_computes_the_model(
    tmp_path, plain, monkeypatch, short_sums, exact_layers, quantised
):
    monkeypatch.setattr(avx2, "is_best", lambda: short_sums)
    vector = Encoder(installed(tmp_path, exact_layers, quantised=quantised))(PATCHES[0])
    assert np.linalg.norm(vector - plain.photo(PATCHES[0])) < (0.06 if quantised else 1e-3)


@pytest.mark.parametrize(("quantised", "tolerance"), [(False, 1e-3), (True, 0.06)])
def test_the_portable_graph_computes_each_photo_of_a_batch(tmp_path, plain, quantised, tolerance):
    graph = portable_graph(installed(tmp_path, quantised=quantised), batch=2)
    batch = np.concatenate([PATCHES, -PATCHES])
    vectors = unit_rows(open_session(graph).run(None, {"input": batch})[0][:, 0])
    assert np.linalg.norm(vectors - [*map(plain.photo, batch)], axis=1).max() < tolerance


def test_merging_tokens_that_are_equal_changes_nothing(tmp_path, plain, rng):
    layers = installed(tmp_path, quantised=False)
    encoder = Encoder(layers._replace(positions=0 * layers.positions))
    patches = PATCHES[0, rng.geometric(0.2, 196).clip(max=20) * 9]
    assert encoder(patches, [100, 76]) == pytest.approx(encoder(patches), abs=1e-4)
    assert encoder(patches, [100, 94]) != pytest.approx(encoder(patches), abs=1e-3)


def test_tokens_of_equal_weight_merge_as_in_wards_clustering(rng):
    stream, ones = unit_rows(rng.standard_normal((40, 8), np.float32)), np.ones(40, np.float32)
    groups = fcluster(ward(stream), 11, "maxclust")
    means = unit_rows(np.array([stream[groups == g].mean(axis=0) for g in dict.fromkeys(groups)]))
    merged, sizes = merge(3 * stream, ones, ones, 29)
    assert merged == pytest.approx(3 * means, abs=1e-5)
    assert sizes.sum() == 40


def test_the_tokens_that_draw_attention_are_spared(rng):
    keys, sizes = np.zeros((4, 64), np.float32), np.ones(4, np.float32)
    keys[:2] = 1
    attention = attention_received(np.ones_like(keys), keys, sizes)
    assert attention == pytest.approx([2, 2, 0, 0], abs=0.01)
    stream = np.array([[1, 0], [1, 0.1], [0, 1], [0.15, 1]], np.float32)
    assert merge(stream, sizes, sizes, 1)[1].tolist() == [2, 1, 1]
    assert merge(stream, sizes, attention, 1)[1].tolist() == [1, 1, 2]


@needs_avx2
@pytest.mark.parametrize("tokens", [1, 6, 13])
@pytest.mark.parametrize("inputs", ["random", "aligned", "spiked", "zero"])
def test_short_sums_never_overflow(rng, tokens, inputs):
    weight = rng.integers(-64, 65, (128, 32)).astype(np.int8)
    weight[:, :3] = 64, -64, 0
    weight[:, 3] = rng.choice([-64, 64], 128)
    layer = Rounded(weight, *rng.uniform(0.5, 1, (2, 32)).astype(np.float32))
    values = {
        "random": rng.standard_normal((tokens, 128)),
        "aligned": 1e4 * weight.T[:tokens].astype(float),  # Cauchy-Schwarz is an equality here.
        "spiked": np.eye(tokens, 128) * -1e-3,
        "zero": np.zeros((tokens, 128)),
    }[inputs]
    exact = values @ layer.exact().weight
    errors = np.abs(avx2.ShortSums(layer)(values) - layer.bias - exact).max(axis=1)
    assert np.all(errors <= 0.04 * 64 * np.abs(values).sum(axis=1) + 1e-6)
    assert np.linalg.norm(errors) <= 0.04 * np.linalg.norm(exact) + 1e-5
