"""What is read of each program's catalogue, and that the catalogue is left as it is."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from phototagger import Library, PhototaggerError
from phototagger.core.progress import quiet
from phototagger.media.catalogues import copying, read_catalogue
from tests import move_home
from tests.catalogues import Darktable, DigiKam, Lightroom, Shotwell, details, shot


@pytest.fixture
def photo(tmp_path):
    return shot(tmp_path / "photos/a.jpg")


def read(catalogue):
    """Return each listed file with its tags."""
    _, found = read_catalogue(catalogue.path, quiet)
    return [
        (each.name, {"|".join(found.tags[tag].path) for tag in each.tags if tag in found.tags})
        for each in found.photos
    ]


def first(catalogue):
    return read_catalogue(catalogue.path, quiet)[1].photos[0]


@pytest.mark.parametrize("program", [DigiKam, Darktable, Shotwell, Lightroom])
def test_a_catalogue_brings_its_photos_once_and_is_one_step_to_undo(program, collection, tmp_path):
    library, catalogue = collection.library, program(tmp_path / "theirs")
    bridge = shot(collection.folder / "Été/a.jpg")
    catalogue.add(bridge, "Places|France|Paris", "Rivera, Ana", rating=4, caption="On <the> bridge")
    catalogue.add(shot(collection.folder / "2021/b.jpg", 2), "Places|France", rating=-1)

    preview = library.import_catalogue(tmp_path / "theirs", dry_run=True)
    assert (preview.added, preview.folders, library.catalog().head) == (2, [collection.folder], 0)
    report = library.import_catalogue(tmp_path / "theirs")
    assert report.summary() == preview.summary().replace("Would add", "Added")
    assert (report.tagged, report.ratings, report.captions, report.new_tags) == (2, 2, 1, 4)
    assert collection.tags() == {
        "Été/a.jpg": {"Places|France|Paris", "Rivera, Ana"},
        "2021/b.jpg": {"Places|France"},
    }
    assert details(library) == {"a.jpg": (4, "On <the> bridge"), "b.jpg": (-1, "")}

    head = library.catalog().head
    assert library.import_catalogue(catalogue.path).summary().endswith("There is nothing new.")
    assert library.catalog().head == head
    assert library.undo() == f"Import from {report.program}"
    assert (library.tags(), details(library)) == ({}, {"a.jpg": (0, ""), "b.jpg": (0, "")})


def test_digikam_gives_confirmed_people_and_not_its_trash(photo, tmp_path):
    catalogue = DigiKam(tmp_path)
    kept = catalogue.add(photo, "People|Unconfirmed", "People|Ignored", "People|Unknown")
    for tag, state in ("Family|Marie", "tagRegion"), ("People|Guessed", "autodetectedPerson"):
        catalogue.insert(
            "ImageTagProperties", imageid=kept, tagid=catalogue.tag(tag), property=state
        )
    for kind, language, text in (1, "de-DE", "Brücke"), (3, "x-default", "A title"):
        catalogue.insert("ImageComments", imageid=kept, type=kind, language=language, comment=text)
    trashed = catalogue.add(shot(photo.with_name("b.jpg")), "blurred")
    catalogue.run("UPDATE Images SET status = 3 WHERE id = ?", [trashed])
    assert read(catalogue) == [("a.jpg", {"Family|Marie"})]
    assert first(catalogue).caption == "Brücke"
    catalogue.run("UPDATE ImageComments SET comment = 'Bridge' WHERE comment IS NULL")
    assert first(catalogue).caption == "Bridge"


@pytest.mark.parametrize(
    ("identifier", "inside", "folder"),
    [
        ("volumeid:?path=%2Fhome%2Fme%2FMy%20Photos&fileuuid=5e1f", "/", "/home/me/My Photos"),
        ("networkshareid:?mountpath=//nas/photos&mountpath=/mnt/nas", "/", "//nas/photos"),
        ("volumeid:?uuid=3c5a-91f0&fileuuid=5e1f", "/me/Pictures", "/me/Pictures"),
    ],
)
def test_digikam_names_its_collections_in_several_ways(identifier, inside, folder, photo, tmp_path):
    (catalogue := DigiKam(tmp_path)).add(photo)
    catalogue.run("UPDATE AlbumRoots SET identifier = ?, specificPath = ?", (identifier, inside))
    assert first(catalogue).folder == f"{folder}/photos"


def test_darktable_gives_categories_synonyms_and_one_photo_for_duplicates(collection, tmp_path):
    catalogue, photo = Darktable(tmp_path), shot(collection.folder / "a.jpg")
    catalogue.add(photo, "monochrome", rating=5, caption="The copy's", version=1)
    catalogue.add(photo, "Places|Paris", rating=2)
    catalogue.data.insert("tags", name="Places", flags=1)
    catalogue.data.run("UPDATE tags SET synonyms = 'Lutèce, Paname' WHERE name = 'Places|Paris'")
    report = collection.library.import_catalogue(tmp_path / "data.db")
    assert (report.photos, report.matched, report.synonyms, report.headings) == (1, 1, 2, 1)
    assert collection.tags() == {"a.jpg": {"Places|Paris", "monochrome"}}
    assert details(collection.library) == {"a.jpg": (2, "The copy's")}
    vocabulary = collection.library.catalog().vocabulary
    assert vocabulary.row_of("Places").heading
    assert vocabulary.row_of("Places|Paris").synonyms == ("Lutèce", "Paname")


def test_older_darktable_has_its_own_times_and_rejections(photo, tmp_path):
    (catalogue := Darktable(tmp_path)).add(photo)
    catalogue.run("UPDATE images SET datetime_taken = '2019:03:04 05:06:07', flags = 1062")
    assert first(catalogue).times == [datetime(2019, 3, 4, 5, 6, 7)]
    assert first(catalogue).rating == -1


def test_shotwell_gives_videos_faces_companions_and_missing_photos(photo, tmp_path):
    catalogue = Shotwell(tmp_path)
    camera = catalogue.insert("BackingPhotoTable", filepath="/photos/a.JPG")
    raw = catalogue.add(photo, "Family|Marie", develop_camera_id=camera, id=26)
    catalogue.add(photo, "blurred", at="/trashed", flags=4)
    catalogue.insert("VideoTable", id=26, filename="/photos/clip.mp4")
    catalogue.insert("TagTable", id=12, name="waves", photo_id_list="video-000000000000001a,")
    missing = catalogue.add(photo, at="/offline", flags=8, backlinks="tag=12|\nevent=1|\n")
    for name, who in ("Marie", raw), ("Marie", missing), ("Omar", raw):
        catalogue.insert(
            "FaceLocationTable", face_id=catalogue.ensure("FaceTable", name=name), photo_id=who
        )
    assert read(catalogue) == [
        ("a.jpg", {"Family|Marie", "People|Omar"}),
        ("a.jpg", {"waves", "Family|Marie"}),
        ("clip.mp4", {"waves"}),
        ("a.JPG", {"Family|Marie", "People|Omar"}),
    ]
    for table in "BackingPhotoTable", "VideoTable", "FaceLocationTable":
        catalogue.run(f"DROP TABLE {table}")
    assert read(catalogue) == [("a.jpg", {"Family|Marie"}), ("a.jpg", {"waves"})]


def test_shotwells_title_is_the_caption_of_a_photo_without_one(collection, tmp_path):
    catalogue = Shotwell(tmp_path)
    for name, comment in ("a.jpg", "charset=Ascii binary comment"), ("b.jpg", "A comment"):
        catalogue.add(shot(collection.folder / name), caption=comment, title="A title")
    collection.library.import_catalogue(catalogue.path)
    assert details(collection.library) == {"a.jpg": (0, "A title"), "b.jpg": (0, "A comment")}


def test_lightroom_gives_confirmed_faces_virtual_copies_and_the_jpeg_of_a_raw(photo, tmp_path):
    catalogue = Lightroom(tmp_path)
    master = catalogue.add(photo, "Who|Marie")
    catalogue.add(photo, "sepia", masterImage=master)
    catalogue.run("UPDATE AgLibraryFile SET extension = 'NEF', sidecarExtensions = 'JPG,xmp'")
    catalogue.run("UPDATE AgLibraryKeyword SET includeOnExport = 0 WHERE name = 'Who'")
    catalogue.insert("AgLibraryKeywordSynonym", keyword=catalogue.tag("Who|Marie"), name=1999)
    for name, pick, reject in ("Omar", 1, None), ("Guessed", None, None), ("Denied", None, 1):
        face, tag = catalogue.insert("AgLibraryFace", image=master), catalogue.tag(name)
        catalogue.insert(
            "AgLibraryKeywordFace", face=face, tag=tag, userPick=pick, userReject=reject
        )
    people = {"Who|Marie", "Omar"}
    assert read(catalogue)[:3] == [("a.NEF", people), ("a.NEF", {"sepia"}), ("a.JPG", people)]
    _, found = read_catalogue(catalogue.path, quiet)
    assert [each.secondary for each in found.photos] == [False, True, True, True]
    who, marie = (found.tags[catalogue.tag(each)] for each in ("Who", "Who|Marie"))
    assert (who.heading, marie.heading, marie.synonyms) == (True, False, ("1999",))


WRITER = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript(f'''PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {sys.argv[2]};
    UPDATE AgLibraryKeyword SET name = 'saved' WHERE name = 'old'; PRAGMA cache_size = 1;
    BEGIN; UPDATE AgLibraryKeyword SET name = 'unsaved' WHERE name = 'saved';
    INSERT INTO AgLibraryIPTC (caption) VALUES (zeroblob(500000))''')
print(flush=True)
input()
"""


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_what_was_saved_is_read_while_its_program_writes_and_after_a_crash(mode, photo, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in catalogue.path.parent.iterdir()}

    (catalogue := Lightroom(tmp_path / "theirs")).add(photo, "old")
    command = [sys.executable, "-S", "-c", WRITER, catalogue.path, mode]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        before = files()
        assert b"unsaved" in b"".join(before.values())
        assert read(catalogue) == [("a.jpg", {"saved"})]
        writer.kill()
    assert read(catalogue) == [("a.jpg", {"saved"})]
    assert files() == before


def test_a_copy_that_a_write_overtook_is_made_again(photo, tmp_path, monkeypatch):
    (catalogue := Lightroom(tmp_path)).add(photo, "old")
    monkeypatch.setattr(copying, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(copying, "_PIECE", 16384)
    names = iter(range(1, 1000))

    def rename(stage, done, total):
        catalogue.run("UPDATE AgLibraryKeyword SET name = ? WHERE parent", [next(names)])

    with pytest.raises(PhototaggerError, match="keeps writing"):
        read_catalogue(catalogue.path, rename)
    once = iter([lambda: catalogue.run("UPDATE AgLibraryRootFolder SET absolutePath = 'D:/'")])
    _, found = read_catalogue(catalogue.path, lambda _, done, __: done and next(once, tuple)())
    assert found.photos[0].folder.startswith("D:/")


def test_what_cannot_be_read_is_refused_by_name(photo, tmp_path):
    def refusal(path):
        with pytest.raises(PhototaggerError) as raised:
            read_catalogue(path, quiet)
        assert str(path) in str(raised.value)
        return str(raised.value)

    with closing(sqlite3.connect(other := tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE Images (id)")
    assert "an SQLite database, but no catalogue of digiKam, darktable" in refusal(other)
    assert "no catalogue" in refusal(photo)
    assert "holds no catalogue" in refusal(photo.parent)
    assert "No such file" in refusal(tmp_path / "absent.lrcat")
    (tmp_path / "server/.mysql.digikam").mkdir(parents=True)
    assert "MySQL" in refusal(tmp_path / "server")

    (whole := Lightroom(tmp_path / "both")).add(photo, "beach")
    assert "ZIP" in refusal(
        Path(shutil.make_archive(tmp_path / "backup", "zip", whole.path.parent))
    )
    (cut := tmp_path / "cut.lrcat").write_bytes(whole.path.read_bytes()[:10_000])
    assert "is damaged" in refusal(cut)
    whole.run("ALTER TABLE Adobe_images DROP COLUMN pick")
    assert "no such column: pick" in refusal(whole.path)
    alone = Darktable(tmp_path / "both")
    assert "several catalogues" in refusal(tmp_path / "both")
    alone.data.db.close()
    alone.data.path.unlink()
    assert "data.db" in refusal(alone.path)


def test_catalogues_are_found_in_the_usual_places(tmp_path, monkeypatch):
    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    move_home(monkeypatch, tmp_path)
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.delenv("XDG_DATA_HOME")
    assert Library.find_catalogues() == []
    write(".config/digikamrc", "[Database Settings]\nDatabase Name[$e]=$HOME/db/\n")
    on_mysql = write("snap/digikam/current/.config/digikamrc", "Database Type=QMYSQL\n")
    expected = {
        DigiKam(tmp_path / "db").path: "digiKam",
        Darktable(tmp_path / ".var/app/org.darktable.Darktable/config/darktable").path: "darktable",
        Shotwell(tmp_path / ".local/share/shotwell").path: "Shotwell",
        Lightroom(tmp_path / "Pictures/Lightroom").path: "Lightroom Classic",
        on_mysql: "digiKam",
    }
    found = Library.find_catalogues()
    assert {each.path: each.program for each in found} == expected
    assert [each.path for each in found if "MySQL" in (each.problem or "")] == [on_mysql]
