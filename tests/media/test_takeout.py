"""Google Takeout's JSON: whose it is, and what it says besides the date."""

import json
import unicodedata
from collections import Counter
from pathlib import Path

import pytest

from phototagger.core.errors import UnreadableFile
from phototagger.media.metadata.takeout import TakeoutRecord, read_people, read_takeout
from phototagger.media.scan import scan
from phototagger.media.sidecars import takeout as names
from phototagger.media.sidecars.takeout import match_takeout
from tests.media.samples import exiftool
from tests.media.statements import facts_of, photo, place, takeout, xmp

LONG = "Our long summer by the lake with all the cousins"[:46]
NFD = unicodedata.normalize("NFD", "Café")


@pytest.mark.parametrize(
    "owners",
    [
        {"IMG.jpg": "IMG.jpg.json", "IMG(1).jpg": "IMG.jpg(1).json", "IMG(2).jpg": None},
        {"IMG.jpg": None, "IMG(1).jpg": "IMG.jpg.supplemental-metadata(1).json"},
        {"IMG.jpg": "IMG.json", "IMG.CR2": "IMG.json", "IMG(1).jpg": "IMG(1).json"},
        {"IMG(1).jpg": "IMG(1).jpg.json", "IMG(1)(1).jpg": "IMG(1).jpg.suppl(1).json"},
        {"IMG.jpg": "IMG.jpg.json", "IMG.png": None, "IMG_2.jpg": None, "IMG-2.jpg": None},
        {"IMG.JPG": "IMG.jpg.JSON", f"{NFD}.jpg": "Café.jpg.json"},
        {"IMG.JPG": None, "IMG.jpg": "IMG.jpg.json"},
        {"a.jpg": "a.jpg.json", "a-edited.jpg": "a.jpg.json", "a-ha editado.jpg": "a.jpg.json"},
        {unicodedata.normalize("NFD", "a-modifié.jpg"): "a.HEIC.json"},
        {"a.jpg": "a.jpg.json", "a-edited.jpg": "a-edited.jpg.json"},
        {
            "a.jpg": "a.jpg.json",
            "a-edited(1).jpg": "a.jpg(1).json",
            "a(1)-edited.jpg": "a.jpg(1).json",
        },
        {"a.HEIC": "a.HEIC.json", "a.MP4": "a.HEIC.json", "a(1).MP4": "a.HEIC(1).json"},
        {"a.HEIC": "a.HEIC.json", "a.MOV": "a.MOV.json"},
        {"a.jpg": "a.jpg.json", "a.png": "a.png.json", "a.MOV": None},
    ],
)
def test_whose_json_it_is(owners):
    times = dict.fromkeys([*filter(None, owners.values()), "metadata.json"], 0)
    assert match_takeout([*owners], times) == {name: its for name, its in owners.items() if its}


def test_a_json_that_two_photos_could_claim_is_nobodys():
    assert match_takeout(["IMG.jpg", "IMG.png"], {"IMG.json": 0}) == {}


def export(folder, titles):
    """Write photos and JSON as Takeout names them. Each shows one person, named by its place."""
    photos, taken = [], Counter()

    def numbered(stem, suffix):
        count = taken[stem, suffix]
        taken[stem, suffix] += 1
        return f"{stem}({count}){suffix}" if count else stem + suffix

    for number, title in enumerate(titles):
        name = Path(title.replace("'", "_"))
        photos.append(numbered(name.stem[: 51 - len(name.suffix)], name.suffix))
        (folder / photos[-1]).touch()
        beside = folder / numbered(f"{name}.supplemental-metadata"[:46], ".json")
        takeout(beside, people=[str(number)], title=title)
    return photos


def people_by_photo(folder):
    return {
        each.path.name: [
            name for json in each.sidecars for name in read_people(json.path, each.path.name)
        ]
        for each in scan(folder).files
    }


@pytest.mark.parametrize(
    "titles",
    [
        [f"{chr(0x430 + n % 32)}{'x' * n}.jpg" for n in range(15, 60)],
        [f"{n:02}{'x' * n}.jpeg" for n in range(15, 60) for _copy in range(2)],
        [f"{LONG}b.jpg", f"{LONG}a.jpg", f"{LONG}.jpg", f"{LONG}a.png"],
        [f"{LONG}b.jpg", f"{LONG}a 1.jpg", f"{LONG}a 2.jpg", f"{LONG}b too.jpg"],
        [f"Bo's {LONG}.jpg"],
    ],
    ids=["every cut", "numbered", "one start", "one start and numbered", "replaced"],
)
def test_cut_names_give_each_photo_its_own_people(tmp_path, titles):
    photos = export(tmp_path, titles)
    assert people_by_photo(tmp_path) == {name: [str(n)] for n, name in enumerate(photos)}


def test_what_another_part_of_the_archive_holds_is_not_made_up_for(tmp_path):
    first, second = export(tmp_path, [f"{LONG}a.jpg", f"{LONG}b.jpg"])
    (tmp_path / first).unlink()
    assert people_by_photo(tmp_path) == {second: ["1"]}
    (tmp_path / f"{LONG}(1).json").unlink()
    assert people_by_photo(tmp_path) == {second: []}
    first, second = export(tmp_path, [f"{LONG}b 1.jpg", f"{LONG}b 2.jpg"])
    (tmp_path / f"{LONG}.json").unlink()
    assert people_by_photo(tmp_path) == {first: [], second: ["1"]}


def test_an_edited_copy_whose_name_was_cut(tmp_path):
    (original,) = export(tmp_path, [f"{LONG[:44]}.jpg"])
    (edited := tmp_path / f"{LONG[:44]}-ed.jpg").touch()
    assert people_by_photo(tmp_path) == {original: ["0"], edited.name: ["0"]}


def test_a_live_photos_clip_where_the_extension_was_cut():
    beside, pair = f"{LONG[:43]}.HE.json", [f"{LONG[:43]}.HEIC", f"{LONG[:43]}.MP4"]
    assert match_takeout(pair, {beside: 0}) == dict.fromkeys(pair, beside)


def test_matching_takes_a_few_steps_a_photo(monkeypatch):
    calls = []
    monkeypatch.setattr(names, "name_key", lambda name: calls.append(name) or name)
    photos = [f"{LONG}x({n}).jpg" for n in range(1, 301)]
    assert len(match_takeout(photos, {f"{LONG}({n}).json": n for n in range(1, 301)})) == 300
    assert len(calls) < 1000


@pytest.mark.parametrize(
    "content",
    [
        b'{"title": "Rome", "description": "Our album", "date": {"timestamp": "1463227200"}}',
        b'{"shapes": [], "description": "labels", "people": [{"name": "x"}]}',
        b'["photoTakenTime"]',
        b"// not quite JSON",
        b"\xff\xfe\0",
        b"",
    ],
)
def test_other_json_says_nothing(tmp_path, content):
    (path := tmp_path / "a.json").write_bytes(content)
    assert read_people(path) == []
    assert not any(facts_of(photo(tmp_path / "a.jpg")).values())


@pytest.mark.parametrize("odd", [None, 7, "x", [None, {"name": 7}], {"timestamp": "1e999"}, "nan"])
def test_members_of_the_wrong_kind_are_passed_over(tmp_path, odd):
    members = dict.fromkeys(["people", "photoTakenTime", "creationTime", "geoData"], odd)
    members["geoDataExif"] = place(odd, 5)
    (tmp_path / "a.json").write_text(json.dumps(members))
    assert read_takeout(tmp_path / "a.json").people == TakeoutRecord().people
    fields = facts_of(photo(tmp_path / "a.jpg"))
    assert (fields["date"], fields["position"]) == (None, "7.00000,5.00000" if odd == 7 else None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_people_in_a_file_that_was_saved_again(tmp_path, encoding):
    path = takeout(tmp_path / "a.json", people=["Zoë", " ", "李明"])
    path.write_text(path.read_text("utf-8"), encoding)
    assert read_people(path) == ["Zoë", "李明"]
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(UnreadableFile, match="damaged"):
        read_people(path)


def test_an_emptied_file_is_damage(tmp_path):
    (path := tmp_path / "a.jpg.json").touch()
    with pytest.raises(UnreadableFile, match="cut short"):
        read_people(path)


def test_positions_are_whole_and_one_that_was_moved_beats_the_cameras(tmp_path):
    def position(**stated):
        takeout(tmp_path / "a.jpg.json", **stated)
        return facts_of(path)["position"]

    path, lima, oslo = photo(tmp_path / "a.jpg"), place(-12.05, -77.04), place(59.91, 10.75)
    assert position() is None
    assert position(geoData=lima) == position(geoDataExif=lima) == "-12.05000,-77.04000"
    sides = "-GPSLatitudeRef=S", "-GPSLongitudeRef=W"
    exiftool("-overwrite_original", "-GPSLatitude=1", "-GPSLongitude=2", *sides, path)
    assert position(geoData=lima, geoDataExif=lima) == "-1.00000,-2.00000"
    assert position(geoData=oslo, geoDataExif=lima) == "59.91000,10.75000"
    for stated, expected in {
        'exif:GPSLatitude="48,51.5N"': "-1.00000,-2.00000",
        'exif:GPSLatitude="48.5" exif:GPSLongitude="2.25"': "48.50000,2.25000",
        'exif:GPSLatitude="4" exif:GPSLongitude="2" exif:GPSLongitudeRef="W"': "4.00000,-2.00000",
    }.items():
        (tmp_path / "a.xmp").write_bytes(xmp(stated))
        assert position() == expected


def test_an_export_arrives_whole_and_is_never_written(collection):
    path, library = collection.add("a.jpg", "garden"), collection.library
    beside = path.with_name("a.jpg.supplemental-metadata.json")
    takeout(beside, people=["Ana Rivera"], description="Roses", favorited=True)
    (collection.folder / "metadata.json").write_text('{"title": "Album"}')
    assert collection.scan().failed == []
    shown = library.photo(path)
    assert (shown.caption, shown.rating, shown.title) == ("Roses", 5, None)
    assert set(shown.tags) == {"People|Ana Rivera", "garden"}

    whole = takeout(beside, people=["Bo"]).read_bytes()
    collection.scan()
    library.accept("rose", path)
    library.write()
    assert beside.read_bytes() == whole
    beside.write_bytes(whole[:-9])
    assert [each.path for each in collection.scan().failed] == [beside]
    assert collection.tags() == {"a.jpg": {"People|Bo", "garden", "rose"}}


def test_people_arrive_under_cut_names(collection):
    photos = export(collection.folder, [f"{LONG}b 1.jpg", f"{LONG}a 1.jpg"])
    for name in photos:
        collection.add(name)
    collection.scan()
    assert collection.tags() == {name: {f"People|{n}"} for n, name in enumerate(photos)}
