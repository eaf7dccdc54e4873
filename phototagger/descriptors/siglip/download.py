"""Fetching one large file so that an interruption loses nothing.

huggingface_hub discards partial downloads, hence plain HTTP.
"""

import ssl
import urllib.request
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError, URLError

import truststore

from phototagger.core.errors import PhototaggerError, reason

_PATIENCE_SECONDS = 60


def fetch(url: str, target: Path, size: int) -> None:
    """Complete `target`, which may hold the start of the file already.

    Network trouble raises `PhototaggerError`, and disk trouble `OSError`.
    """
    target.touch()
    held = target.stat().st_size
    with _request(url, held if held < size else 0) as response, target.open("r+b") as file:
        start = held if response.status == HTTPStatus.PARTIAL_CONTENT and held < size else 0
        if response.length not in (None, size - start):  # Such as a network's sign-in page.
            raise _failure("the server sent something else")
        file.truncate(start)
        file.seek(start)
        while missing := size - file.tell():
            try:
                chunk = response.read1(min(missing, 1 << 20))
            except (OSError, HTTPException):
                chunk = b""
            if not chunk:
                raise PhototaggerError("The download broke off; try again to resume it.")
            file.write(chunk)
            file.flush()  # Cancelling kills this process.


def _request(url: str, start: int) -> HTTPResponse:
    # Python's own certificates are missing on macOS, and never include a company's.
    secure = urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    headers = {"User-Agent": "phototagger"} | ({"Range": f"bytes={start}-"} if start else {})
    try:
        request = urllib.request.Request(url, headers=headers)
        response: HTTPResponse = urllib.request.build_opener(secure).open(
            request, timeout=_PATIENCE_SECONDS
        )
    except HTTPError as error:
        error.close()
        raise _failure(f"the server answered {error.code} {error.reason}") from error
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        detail = cause if isinstance(cause, str) else reason(cause)
        raise _failure(f"the server cannot be reached ({detail})") from error
    return response


def _failure(cause: str) -> PhototaggerError:
    return PhototaggerError(f"The model could not be downloaded: {cause}.")
