"""The benchmarks compare like with like, and run. No test here looks at a time's size."""

import json
import os

import numpy as np
import pytest

from phototagger.algorithms.rerank.job import Job
from phototagger.bench import describing, reranking, synthetic
from phototagger.bench.reranking import pairwise
from phototagger.cli import main
from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import quiet
from phototagger.library import Library
from tests.algorithms.rerank.rlsim_reference import reference_rerank, scattered
from tests.algorithms.rerank.rlsim_support import opencl_name
from tests.descriptors.real_siglip import real_siglip  # noqa: F401


def test_every_design_returns_the_reference_lists():
    lists = scattered(70, 30)
    runners = [*reranking.runners()]
    assert (reranking.PAIRWISE, opencl_name()) in [each[:2] for each in runners]
    for _, _, run in runners:
        assert np.array_equal(
            run(Job(lists, 6, 3, "jaccard"))[0], reference_rerank(lists, 6, 3, "jaccard")
        )


def test_a_device_that_gives_other_lists_stops_the_benchmark():
    results, lists = reranking.SameLists(), scattered(9, 5)
    results.check(reranking.PAIRWISE, "serial", lists)
    results.check(reranking.RECIPROCAL, "serial", lists[::-1])
    with pytest.raises(PhototaggerError, match=r"8 lists differ .*\(inverted lists, Card\)"):
        results.check(reranking.INVERTED, "Card", lists[::-1])


def test_the_original_rewrites_distances_as_published():
    """0 and 2 share their top three, and 0 and 1 do not, so 2 overtakes 1."""
    distances = np.array(
        [
            [0, 1, 2, 9, 9],
            [1, 0, 9, 0.5, 0.6],
            [2, 3, 0, 9, 9],
            [9, 0.5, 9, 0, 0.7],
            [9, 0.6, 9, 0.7, 0],
        ]
    )
    lists, _ = pairwise.original(Job(pairwise.ranked(distances), 3, 1, "jaccard"), distances)
    assert lists[0, :3].tolist() == [0, 2, 1]


def test_bench_rerank_scores_groups_of_four_and_plots(tmp_path, capsys):
    rng, labels = np.random.default_rng(0), np.arange(80) // 4
    points = rng.normal(size=(20, 6))[labels] + 0.2 * rng.normal(size=(80, 6))
    np.savez(
        tmp_path / "d.npz",
        distances=np.linalg.norm(points[:, None] - points, axis=2),
        labels=labels,
    )
    arguments = ["bench", "rerank", tmp_path / "d.npz", "-K", 4, "-T", 1, "-L", 20, "--runs", 2]
    assert main([*map(str, arguments), "--plot", str(tmp_path / "p.png"), "--json"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert {row["design"] for row in rows} == {
        reranking.ORIGINAL,
        reranking.PAIRWISE,
        reranking.INVERTED,
        reranking.RECIPROCAL,
    }
    assert all(row["measure"] == "N-S" and 3 < row["before"] <= 4 for row in rows)
    for designs in {reranking.PAIRWISE, reranking.INVERTED}, {reranking.RECIPROCAL}:
        assert len({row["after"] for row in rows if row["design"] in designs}) == 1
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    opencl_name()  # Without one, there is no second device to share with.
    shared = [row["shares"] for row in rows if row["device"] == reranking.SHARED]
    assert [sum(share["lists"] for share in shares) for shares in shared] == [80, 80]


@pytest.mark.slow
def test_the_synthetic_library_is_whole_and_skewed(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(synthetic, "_PICTURES", 3)
    with Library.open(synthetic.build(tmp_path / "2000", 2000, quiet)) as library:
        report, counts = library.import_photos(), sorted(library.tags().values())
        assert (report.added, report.updated, report.missing, library.undescribed()) == (0, 0, 0, 0)
    assert counts[-1] > 2 * np.median(counts)
    groups = [
        part
        for group in ("nearest", "rerank", "lce", "prca", "queries")
        for part in ("--only", group)
    ]
    assert (
        main(["bench", "library", "--photos", "2000", "--keep", str(tmp_path), "--json", *groups])
        == 0
    )
    nearest, *others = map(json.loads, capsys.readouterr().out.splitlines())
    assert float(nearest["work"].split()[-1]) == pytest.approx(1, abs=0.01)
    assert len(others) >= 4


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for the peer is a shell script")
@pytest.mark.usefixtures("real_siglip", "inline_workers")
@pytest.mark.parametrize(
    ("script", "time"), [("for n in 900 5 9 7; do read turn; echo $n; done", 7), ("exit 1", None)]
)
def test_the_siglip_peer_takes_turns_or_is_absent(tmp_path, monkeypatch, script, time):
    monkeypatch.setattr(describing, "_DECODED", 1)
    monkeypatch.setattr(describing, "_TURNS", 3)
    (python := tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
    python.chmod(0o755)
    assert [figure.peer_value for figure in describing.describing(python)] == [time]
