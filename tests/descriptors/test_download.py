"""Answers without a length, as proxies give them."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from phototagger.core.errors import PhototaggerError
from phototagger.descriptors.weights.download import fetch

WHOLE, HELD = bytes(range(251)) * 6000, 1_200_000


class Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.answer
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def partial(tmp_path):
    (tmp_path / "partial").write_bytes(WHOLE[:HELD])
    return tmp_path / "partial"


@pytest.fixture
def get(partial, monkeypatch):
    def get(*answer):
        server.answer = answer
        threading.Thread(target=server.handle_request).start()
        fetch(f"http://127.0.0.1:{server.server_port}/model", partial, len(WHOLE))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        yield get


@pytest.mark.parametrize("held", [0, HELD])
@pytest.mark.parametrize(
    "answer",
    [
        (200, {"Content-Type": "text/html"}, b"<html>Sign in"),
        (200, {}, b"Access denied"),
        (206, {"Content-Range": "bytes 5-9/10"}, b"other"),
    ],
)
def test_something_else_leaves_the_partial_download_as_it_is(get, partial, answer, held):
    partial.write_bytes(WHOLE[:held])
    with pytest.raises(PhototaggerError, match="something else"):
        get(*answer)
    assert partial.read_bytes() == WHOLE[:held]


def test_starting_again_and_breaking_off_loses_nothing(get, partial):
    with pytest.raises(PhototaggerError, match="broke off"):
        get(200, {}, WHOLE[: HELD - 1000])
    assert partial.read_bytes() == WHOLE[:HELD]


@pytest.mark.parametrize("start", [0, HELD])
def test_the_file_itself_needs_no_length(get, partial, start):
    place = {"Content-Range": f"bytes {start}-{len(WHOLE) - 1}/{len(WHOLE)}"}
    get(206 if start else 200, place if start else {}, WHOLE[start:])
    assert partial.read_bytes() == WHOLE
