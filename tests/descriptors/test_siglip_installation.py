"""Installing a tiny model from a local stand-in for the hub."""

import errno
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from phototagger.core.errors import Cancelled, PhototaggerError
from phototagger.descriptors.siglip import as_descriptor, installation
from phototagger.descriptors.siglip.checkpoint import FIRST
from phototagger.descriptors.weights.download import fetch
from tests.descriptors.tiny_siglip import WIDTH, tiny_checkpoint

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
PHOTO = Image.new("RGB", (40, 30), "teal")
CUT = 100_000


class Hub(BaseHTTPRequestHandler):
    """Redirects to the file, as the real hub does, and commits the server's `fault` once."""

    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        if "/resolve/" in self.path:
            return self.answer(302, Location=f"/files/{name}")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        hub.requests.append((name, start))
        fault, hub.fault = hub.fault, None
        if fault == "busy":
            return self.answer(503)
        if fault == "sign-in page":
            return self.answer(200, b"<html>")
        start = 0 if fault == "no ranges" else start
        body = (hub.folder / name).read_bytes()[start:]
        body = body[::-1] if fault == "damage" else body
        self.answer(206 if start else 200, body, CUT if fault in ("break", "stall") else None)
        if fault == "stall":
            hub.closing.wait()
        return None

    def answer(self, status, body=b"", cut=None, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def official(tmp_path):
    return tmp_path / "official"


@pytest.fixture(autouse=True)
def siglip(official, tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path / "cachë"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    return as_descriptor("siglip", "SigLIP", tiny_checkpoint(official))


@pytest.fixture(autouse=True)
def hub(official, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fault, server.requests = official, None, []
        server.url, server.closing = f"http://127.0.0.1:{server.server_port}", threading.Event()
        monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def in_this_process(monkeypatch):
    """Spare the workers' start-up, where they are not the point."""
    monkeypatch.setattr(installation, "in_worker", lambda job, report: job())


def test_cancel_a_stalled_download_then_resume_it(siglip, hub):
    def cancel_when_stalled(stage, done, total):
        if done == CUT:
            assert total == sum(file.stat().st_size for file in hub.folder.iterdir())
            raise Cancelled

    hub.fault = "stall"
    with pytest.raises(Cancelled):
        siglip.install(cancel_when_stalled)
    assert not siglip.is_installed()
    assert not siglip.has_weights()

    siglip.install()
    assert hub.requests == [(WEIGHTS, 0), (WEIGHTS, CUT), (TOKENIZER, 0)]
    assert siglip.is_installed()
    assert not list(FIRST.folder.rglob(WEIGHTS))
    assert siglip.describe(PHOTO).shape == (WIDTH,)
    assert siglip.embed_text("dog").shape == (WIDTH,)


def test_cancel_the_build_and_keep_the_download(siglip, hub):
    def cancel_the_build(stage, done, total):
        reports.append(stage)
        if reports.count("Preparing the model") == 2:
            raise Cancelled

    reports = []
    shutil.copytree(hub.folder, FIRST.folder / "download")
    with pytest.raises(Cancelled):
        siglip.install(cancel_the_build)
    assert not siglip.is_installed()
    assert siglip.has_weights()


@pytest.mark.usefixtures("in_this_process")
class TestWithoutWorkers:
    @pytest.mark.parametrize(
        ("fault", "message", "resumed_at"),
        [
            ("break", "broke off", CUT),
            ("damage", "arrived damaged", 0),
            ("busy", "answered 503", 0),
            ("sign-in page", "something else", 0),
        ],
    )
    def test_a_failed_download_is_explained_and_can_be_retried(
        self, siglip, hub, fault, message, resumed_at
    ):
        hub.fault = fault
        with pytest.raises(PhototaggerError, match=message):
            siglip.install()
        assert not siglip.is_installed()
        siglip.install()
        assert siglip.is_installed()
        assert hub.requests[1] == (WEIGHTS, resumed_at)

    def test_offline(self, siglip, hub):
        hub.shutdown()
        hub.socket.close()
        with pytest.raises(PhototaggerError, match="cannot be reached"):
            siglip.install()

    def test_a_full_disk(self, siglip, hub, monkeypatch):
        def refuse(path, content):
            raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", refuse)
            with pytest.raises(PhototaggerError, match="No space left"):
                siglip.install()
        assert not siglip.is_installed()
        siglip.install()
        assert siglip.is_installed()
        assert len(hub.requests) == 2

    def test_two_installers_download_once(self, siglip, hub):
        with ThreadPoolExecutor() as threads:
            for job in [threads.submit(siglip.install) for _ in range(2)]:
                job.result()
        assert len(hub.requests) == 2
        assert np.isfinite(siglip.describe(PHOTO)).all()

    def test_a_folder_is_verified_and_left_alone(self, siglip, hub, official, tmp_path):
        with pytest.raises(PhototaggerError, match=f"There is no {WEIGHTS}"):
            siglip.install(folder=tmp_path)
        (tmp_path / WEIGHTS).write_bytes((official / WEIGHTS).read_bytes()[::-1])
        with pytest.raises(PhototaggerError, match="is damaged"):
            siglip.install(folder=tmp_path)
        siglip.install(folder=official)
        assert siglip.is_installed()
        assert not hub.requests
        assert (tmp_path / WEIGHTS).exists()
        assert (official / WEIGHTS).exists()

    @pytest.mark.parametrize("damaged", [False, True])
    def test_the_hugging_face_cache_is_used_and_left_alone(self, siglip, hub, tmp_path, damaged):
        snapshot = tmp_path / "hub/models--google--siglip-base-patch16-224/snapshots/any"
        shutil.copytree(hub.folder, snapshot)
        if damaged:
            (snapshot / WEIGHTS).write_bytes((snapshot / WEIGHTS).read_bytes()[::-1])
        assert siglip.has_weights()
        siglip.install()
        assert siglip.is_installed()
        assert hub.requests == ([(WEIGHTS, 0)] if damaged else [])
        assert (snapshot / WEIGHTS).exists()

    @pytest.mark.parametrize("name", ["vision.onnx", "text.onnx", TOKENIZER, "manifest.json"])
    def test_a_damaged_model_is_reported_and_repaired(self, siglip, name):
        def use():
            return siglip.describe(PHOTO) @ siglip.embed_text("dog")

        siglip.install()
        part = FIRST.folder / name
        part.write_bytes(part.read_bytes()[::-1])
        with pytest.raises(PhototaggerError, match=r"damaged|not installed"):
            use()
        assert not siglip.is_installed()
        siglip.install()
        assert np.isfinite(use())


def test_a_server_that_ignores_ranges(hub, tmp_path):
    whole, target = (hub.folder / WEIGHTS).read_bytes(), tmp_path / "partial"
    target.write_bytes(whole[:CUT])
    hub.fault = "no ranges"
    fetch(f"{hub.url}/{WEIGHTS}", target, len(whole))
    assert hub.requests == [(WEIGHTS, CUT)]
    assert target.read_bytes() == whole


def test_a_proxy_is_used(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", hub.url)
    whole = (hub.folder / TOKENIZER).read_bytes()
    monkeypatch.setattr(Hub, "log_request", lambda request, *_: asked.append(request.path))
    asked, url = [], f"http://localhost:{hub.server_port}/{TOKENIZER}"
    fetch(url, tmp_path / "proxied", len(whole))
    assert asked == [url]  # Only a proxy is told the whole address.
