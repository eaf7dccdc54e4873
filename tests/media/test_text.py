import io
import tracemalloc
import zipfile

import pytest

from phototagger.core.errors import UnreadableFile
from phototagger.media.text import read_limited, read_text


def archive(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        for name in names:
            file.writestr(
                name, "application/vnd.oasis.opendocument.spreadsheet" * (name == "mimetype")
            )
    return content.getvalue()


DOCUMENTS = {
    "Excel workbook": archive("[Content_Types].xml", "xl/workbook.xml"),
    "Word document": archive("[Content_Types].xml", "word/document.xml"),
    "OpenDocument workbook": archive("mimetype"),
    "Numbers": archive("Index/Document.iwa"),
    "ZIP archive": archive("tags.csv"),
    r"\.xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "PDF": b"%PDF-1.7\n1 0 obj",
    "rich text": rb"{\rtf1\ansi path,tags\par}",
    "web page": "\n<!DOCTYPE html><table><tr><td>a.jpg".encode("utf-16"),
    "XML": b"<?xml version='1.0'?>\n<Workbook>",
    "JSON": b'[{\n  "SourceFile": "a.jpg"}]',
    "ExifTool's listing": b"======== a.jpg\nSubject : sky\n",
}


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_a_document_is_refused_by_name_whatever_it_is_called(tmp_path, kind):
    (tmp_path / "tags.csv").write_bytes(DOCUMENTS[kind])
    with pytest.raises(UnreadableFile, match=rf"{kind}.*: .*(CSV|plain text|-csv)"):
        read_text(tmp_path / "tags.csv")


def test_a_document_that_is_a_folder_is_refused_by_name(tmp_path):
    (tmp_path / "tags.numbers").mkdir()
    with pytest.raises(UnreadableFile, match="Numbers document"):
        read_text(tmp_path / "tags.numbers")


def test_reading_takes_memory_for_the_file_and_not_for_the_limit(tmp_path):
    (path := tmp_path / "small").write_bytes(b"x" * 1000)
    tracemalloc.start()
    try:
        assert read_limited(path, 10**9) == read_limited(path, 1000) == b"x" * 1000
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()
    with pytest.raises(UnreadableFile, match="larger than the limit"):
        read_limited(path, 999)
