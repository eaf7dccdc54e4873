"""Fetching one large file so that an interruption loses nothing.

huggingface_hub discards partial downloads, hence plain HTTP.
"""

import ssl
import urllib.request
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError, URLError

import truststore

from phototagger.core.errors import PhototaggerError, reason

_PATIENCE_SECONDS = 60
_CHUNK = 1 << 20


def fetch(url: str, target: Path, size: int) -> None:
    """Complete `target`, which may hold the start of the file already.

    Network trouble raises `PhototaggerError`, and disk trouble `OSError`.
    """
    target.touch()
    held = target.stat().st_size
    with _request(url, held if held < size else 0) as response, target.open("r+b") as file:
        start = held if response.status == HTTPStatus.PARTIAL_CONTENT and held < size else 0
        opening = _opening(response, start, size)
        if held >= size:  # It was whole, but damaged. Otherwise what is held stays of use.
            file.truncate(0)
        file.seek(start)
        file.write(opening)
        while missing := size - file.tell():
            if not (chunk := _receive(response.read1, min(missing, _CHUNK))):
                raise _broken_off()
            file.write(chunk)
            file.flush()  # Cancelling kills this process.


def _opening(response: HTTPResponse, start: int, size: int) -> bytes:
    """Make sure that this is the file and no network's sign-in page. Return what that read."""
    opening, place = b"", response.headers.get("Content-Range")
    if place:
        is_file = place == f"bytes {start}-{size - 1}/{size}"
    elif response.length is not None:
        is_file = response.length == size - start
    elif is_file := response.headers.get_content_type() != "text/html":
        # Only its length can tell, and a page ends within the first chunk.
        opening = _receive(response.read, min(size - start + 1, _CHUNK))
        is_file = len(opening) == min(size - start, _CHUNK)
    if not is_file:
        raise _failure("the server sent something else, such as a network's sign-in page")
    return opening


def _receive(read: Callable[[int], bytes], most: int) -> bytes:
    try:
        return read(most)
    except (OSError, HTTPException) as error:
        raise _broken_off() from error


def _broken_off() -> PhototaggerError:
    return PhototaggerError("The download broke off; try again to resume it.")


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
