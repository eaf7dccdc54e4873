"""What was corrected beside a photo, or here, holds wherever the photo goes."""

from phototagger.exporting.resizing import resized_jpeg
from phototagger.media.metadata.fields import read_fields
from tests.media.statements import photo, takeout, xmp


def test_what_was_removed_from_a_takeout_stays_removed(collection, tmp_path):
    path, library = collection.add("a.jpg"), collection.library
    takeout(path.with_name("a.jpg.json"), people=["Ana", "Bo"])
    collection.scan()
    library.remove("People|Bo", path)
    library.write()
    assert collection.rebuilt_tags(tmp_path / "new") == {"a.jpg": {"People|Ana"}}


def test_a_resized_copy_has_the_corrected_date(tmp_path):
    path = photo(tmp_path / "a.jpg", taken="2019:07:04 12:34:56", zone="+02:00")
    (sidecar := tmp_path / "a.xmp").write_bytes(xmp('photoshop:DateCreated="1957-06-21T14:30"'))
    (copy := tmp_path / "b.jpg").write_bytes(resized_jpeg(path, [sidecar], 48))
    assert [read_fields(copy)[name] for name in ("date", "zone")] == ["1957-06-21T14:30:00", None]
