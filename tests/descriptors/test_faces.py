import bz2
import hashlib
import io
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from phototagger.core.errors import PhototaggerError
from phototagger.descriptors import faces
from phototagger.descriptors.faces import installation
from phototagger.descriptors.weights.installing import Official
from tests import unavailable
from tests.descriptors.real_faces import centre, group, head, real_faces  # noqa: F401
from tests.media.samples import scene


@pytest.fixture
def finding(real_faces):  # noqa: F811
    from phototagger.descriptors.faces import finding

    return finding


def distance(first, second):
    return np.linalg.norm(first.vector - second.vector)


class TestFinding:
    def test_the_graph_gives_the_vectors_that_dlib_does(self, finding, monkeypatch):
        if not (weights := installation.local_copy(installation.RESNET)):
            unavailable("dlib's own file is not installed")
        monkeypatch.chdir(weights.parent)  # On Windows, dlib opens only paths in ASCII.
        theirs = finding.dlib.face_recognition_model_v1(weights.name)
        chips = np.stack([head(150), scene(1).convert("RGB").resize((150, 150))])
        (ours,) = finding.models().network.run(None, {"input": chips})
        assert ours == pytest.approx(
            np.array([*map(theirs.compute_face_descriptor, chips)]), abs=1e-5
        )

    def test_faces_come_from_left_to_right_with_a_box_a_vector_and_a_crop(self, finding):
        left, right = finding.find_faces(group((480, 240), (220, 360, 120), (120, 96, 144)))
        assert centre(left.box) == pytest.approx((0.2, 0.6), abs=0.04)
        assert centre(right.box) == pytest.approx((0.75, 0.5), abs=0.06)
        assert 0.45 < right.box[3] - right.box[1] < 0.65
        assert (left.vector.dtype, left.vector.shape) == (np.float32, (128,))
        assert distance(left, right) < 0.35
        assert Image.open(io.BytesIO(left.crop)).size == (96, 96)

    def test_the_quick_detector_keeps_to_one_scale(self, finding):
        large, models = np.array(head(500)), finding.models()
        assert (len(models.detector(large)), len(models.one_scale(large))) == (1, 0)

    def test_a_small_face_leads_to_the_smaller_ones_in_its_row(self, finding):
        picture = group((1500, 1000), (175, 300, 500), (105, 1200, 520))
        found = [centre(face.box)[0] for face in finding.find_faces(picture)]
        assert found == pytest.approx([0.2, 0.8], abs=0.01)

    @pytest.mark.parametrize("size", [(1, 1), (3000, 2), (300, 200)])
    def test_a_picture_without_a_face(self, finding, size):
        assert finding.find_faces(scene(2).convert("RGB").resize(size)) == []

    def test_a_loosely_drawn_box_gives_the_vector_of_its_face(self, finding):
        (found,), box = finding.find_faces(head()), (0.1, 0.05, 0.8, 0.9)
        drawn = finding.marked_face(head(), box)
        assert drawn.box == box
        assert distance(drawn, found) < 0.2

    @pytest.mark.parametrize("box", [(0, 0, 1, 1), (0.999, 0.999, 1, 1), (0, 0.5, 1, 0.501)])
    def test_any_box_can_be_described(self, finding, box):
        assert np.isfinite(finding.marked_face(group((90, 60)), box).vector).all()

    def test_a_marked_box_adds_a_face_only_where_none_is_found(self, finding):
        picture = group((400, 200), (200, 100, 100))
        on_it, elsewhere = (0.12, 0.2, 0.4, 0.8), (0.6, 0.2, 0.9, 0.8)
        first, second = finding.find_faces(picture, [on_it, elsewhere, elsewhere])
        assert (first.box != on_it, second.box) == (True, elsewhere)


class TestInstalling:
    """With two small files in the place of dlib's."""

    @pytest.fixture(autouse=True)
    def published(self, tmp_path, monkeypatch, inline_workers):
        (folder := tmp_path / "published").mkdir()
        sizes = {}
        for name in "net.dat", "points.dat":
            content = name.encode() * 100
            file = Official(name, len(content), hashlib.sha256(content).hexdigest())
            sizes[file] = (folder / f"{name}.bz2").write_bytes(bz2.compress(content))

        def build(home, *sources):
            for part, source in zip(installation._PARTS, (sources[0], *sources), strict=True):
                shutil.copyfile(source, home / part)
            installation._MANIFEST.write(home)

        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            monkeypatch.setenv("no_proxy", "127.0.0.1")
            monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path / "cache"))
            monkeypatch.setattr(installation, "SOURCE", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setattr(installation, "PACKED_SIZES", sizes)
            monkeypatch.setattr(installation, "missing", lambda: None)
            monkeypatch.setattr(installation, "_build", build)
            yield folder
            server.shutdown()

    def test_a_download_is_unpacked_and_damage_is_repaired(self, published):
        assert faces.download_bytes() == sum(path.stat().st_size for path in published.iterdir())
        faces.install()
        assert (faces.is_installed(), faces.download_bytes()) == (True, 0)
        (part := installation.installed(installation.NETWORK)).write_bytes(bytes(1000))
        with pytest.raises(PhototaggerError, match="face model is damaged"):
            installation.installed(installation.NETWORK)
        faces.install()
        assert part.read_bytes() == b"points.dat" * 100
        assert not (part.parent / "download").exists()

    def test_a_folder_may_hold_the_files_plain_or_packed(self, published):
        (published / "net.dat.bz2").unlink()
        (published / "net.dat").write_bytes(b"net.dat" * 100)
        faces.install(folder=published)
        assert faces.is_installed()
        assert {path.name for path in published.iterdir()} == {"net.dat", "points.dat.bz2"}

    @pytest.mark.parametrize("content", [b"", b"BZh9 cut", bz2.compress(b"not.dat" * 100)])
    def test_other_contents_are_refused(self, published, content):
        (published / "net.dat.bz2").write_bytes(content)
        with pytest.raises(PhototaggerError, match=r"net\.dat\.bz2 is damaged, or is not the one"):
            faces.install(folder=published)
        assert not faces.is_installed()

    def test_a_damaged_download_is_discarded(self, published, tmp_path):
        (path := published / "net.dat.bz2").write_bytes(bytes(path.stat().st_size))
        with pytest.raises(PhototaggerError, match="arrived damaged"):
            faces.install()
        assert not [*tmp_path.glob("cache/**/*.bz2")]

    def test_a_file_that_is_absent_is_named(self, published):
        (published / "points.dat.bz2").unlink()
        with pytest.raises(PhototaggerError, match=r"There is no points\.dat or"):
            faces.install(folder=published)
        with pytest.raises(PhototaggerError, match=r"404.* a folder with .*points\.dat\.bz2"):
            faces.install()


def test_without_dlib_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda name: None)
    with pytest.raises(PhototaggerError, match=r"needs dlib.*\[faces\]"):
        faces.install()
