import csv
import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.core.errors import UnreadableFile
from phototagger.core.tags import clean_path, parse_tags
from phototagger.media.tables import TableRow, read_table, write_table

CLEAN = 'path,tags\nin/a.jpg,sky;007\nin/Pão.JPG,"People|Rivera, Ana"\nin/c.png,\n'
EXPECTED = [("in/a.jpg", "sky;007"), ("in/Pão.JPG", "People|Rivera, Ana"), ("in/c.png", "")]
TABS = "in/a.jpg\tsky;007\nin/Pão.JPG\tPeople|Rivera, Ana\nin/c.png\n"
SEMICOLONS = TABS.replace("\t", ";")
SMALL = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def read(folder, content, note=lambda _: None):
    (folder / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / "t.csv", note=note)


FORMS = {
    "clean": CLEAN,
    "no header": CLEAN.partition("\n")[2],
    "tabs": TABS,
    "unquoted semicolons": SEMICOLONS,
    "unquoted semicolons under a header": "Path;Tags\n" + SEMICOLONS,
    "one tag a column": "path\ttag 1\ttag 2\n" + TABS.replace(";", "\t"),
    "one heading for many columns": "path\ttags\t\n" + TABS.replace(";", "\t"),
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "title and blank rows": "Photos, 2024\n,\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title without a header": "My photos\n" + TABS,
    "header in another language": "Datei;Stichwörter\n" + SEMICOLONS,
    "repeated header and remarks": CLEAN + "path,tags\n# the end\n",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "backslashes": CLEAN.replace("in/", ".\\in\\"),
    "spaces": CLEAN.replace("G,", "G, ").replace(";", " ; "),
    "a line a tag": CLEAN.replace("sky;007", '"sky\n007"'),
    "tags first": "sky;007\tin/a.jpg\nPeople|Rivera, Ana\tin/Pão.JPG\n\tin/c.png\n",
    "starts in column B": "\t" + TABS.replace("\n", "\n\t"),
    "reordered and extra columns": (
        "id\tKeywords\tFile name\tnote\n1\tsky;007\tin/a.jpg\tx\n"
        "2\tPeople|Rivera, Ana\tin/Pão.JPG\n3\t\tin/c.png\tsee b.jpg\n"
    ),
    "a folder and a name": ("Directory\tFileName\tKeywords\n" + TABS.replace("in/", "in\t")),
    "a name and a Windows folder": (
        "Name\tPath\tTags\na.jpg\t.\\in\\\tsky;007\nPão.JPG\tin\tPeople|Rivera, Ana\nc.png\tin\n"
    ),
    "a folder that the path repeats": "folder\tpath\ttags\n" + TABS.replace("in/", "in\tin/"),
    "a dash for none": CLEAN.replace("png,", "png,-"),
    "lists from a script": (
        "path\ttags\nin/a.jpg\t['sky', '007']\nin/Pão.JPG\t[\"People|Rivera, Ana\"]\nin/c.png\t[]\n"
    ),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_equals_the_clean_file(tmp_path, form):
    rows = [(row.photo, row.tags, row.rejected) for row in read(tmp_path, FORMS[form])]
    assert rows == [(tmp_path / name, parse_tags(tags), []) for name, tags in EXPECTED]


WORDS = {
    "cp1252": "Pão|Été|Zoë|Zürich|Straße|España|Ångström|Tromsø|Mum’s|£5|½|Þingvellir|20°C|Cœur",
    "cp1251": "Москва;море;бабушка",
    "cp1253": "Αθήνα;θάλασσα;οικογένεια",
    "shift_jis": "東京;さくら;家族;ねこ",
    "gbk": "北京;家庭;风景;长城",
    "euc_kr": "서울;가족;바다;여행",
}


@pytest.mark.parametrize("plain_rows", [0, 3, 300])
@pytest.mark.parametrize("word", WORDS["cp1252"].split("|"))
def test_one_accent_among_plain_rows_is_read_rightly(tmp_path, word, plain_rows):
    table = "path,tags\n" + "2024/IMG_0001.jpg,sky\n" * plain_rows + f"a.jpg,{word}\n"
    for encoding in "cp1252", "utf-8":
        assert read(tmp_path, table.encode(encoding))[-1].tags == [(word,)], encoding


@pytest.mark.parametrize("encoding", [*WORDS][1:])
def test_other_scripts_are_recognised(tmp_path, encoding):
    rows = read(tmp_path, f"path,tags\na.jpg,{WORDS[encoding]}\n".encode(encoding))
    assert rows[0].tags == parse_tags(WORDS[encoding])


def test_an_encoding_overrules_the_guess_or_is_refused(tmp_path):
    (table := tmp_path / "t.csv").write_bytes("a.jpg,Été\n\x1a".encode("mac_roman"))
    assert read_table(table, "mac_roman")[0].tags == [("Été",)]
    for encoding, reason in ("utf-8", "not text in utf-8"), ("klingon", "no encoding named"):
        with pytest.raises(UnreadableFile, match=reason):
            read_table(table, encoding)


def test_rows_know_their_line_and_rejections(tmp_path):
    photo = tmp_path.parent / "b.jpg"
    rows = read(tmp_path, f'rejected,path,tags\n\ndog,../b.jpg,"a\nb"\n,{photo},\'90s;=1+1\n')
    assert rows == [
        TableRow(3, photo, [("a",), ("b",)], [("dog",)]),
        TableRow(5, photo, [("'90s",), ("=1+1",)], []),
    ]


@pytest.mark.parametrize("line", ['"a, b.jpg",x', "a, b.jpg;x", "a, b.jpg\tx"])
def test_a_file_name_with_a_comma(tmp_path, line):
    (tmp_path / "a, b.jpg").touch()
    assert read(tmp_path, line) == [TableRow(1, tmp_path / "a, b.jpg", [("x",)], [])]


def test_plain_quotation_marks_between_tabs(tmp_path):
    assert read(tmp_path, 'a.jpg\t"big" dog\n')[0].tags == [('"big" dog',)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("path;tags;rejected\na.jpg;sky;sea;dog\n", "Line 2: .* more cells than the header"),
        ("Datei;Datum;Wörter\na.jpg;2024;sky\n", "Line 1 looks like a header"),
        ('a.jpg,x\nb.jpg,"sky\nc.jpg,sea\n', "Line 2 has a quotation mark"),
        ("c.jpg,y\na, b.jpg,x\n", "Line 2: .* b.jpg is not in the path column"),
        ("1,a.jpg,sky\n", "Line 1: .* not in the path column"),
        ("path,tags\n,sky\n", "Line 2: .* names no photo"),
        ("a.jpg," + "x" * 501, "Line 1: .* 500 characters"),
        ("path,tags,keywords\na.jpg,x,y\n", "tags may be “tags” or “keywords”"),
        ("label,file,category\nx,a.jpg,y\n", "tags may be “label” or “category”"),
        ("image,photo,tags\na.jpg,b.jpg,x\n", "photos may be “image” or “photo”"),
        ("folder,subfolder,file,tags\nx,y,a.jpg,z\n", "folders may be “folder” or “subfolder”"),
        ("Directory,FileName\n2019,a.jpg\n", "no column of tags"),
        ("SourceFile,Label,Category\na.jpg,Red,x\n", "no column of tags: give ExifTool -Subject"),
        ("file,caption\na.jpg,At the lake\n", "Line 1 looks like a header"),
        ('path,tags\na.jpg,x\nb.jpg,"salt, pepper"\n', "Line 3: “salt, pepper” may be one tag"),
        ('SourceFile,Subject\na.jpg,"heron, Rivera, Ana"\n', "Line 2: “Rivera, Ana” may be one"),
        ('SourceFile,Subject\na.jpg,"Rivera, Ana"\n', "may be one tag or several.*-sep"),
        ('SourceFile,Subject\na.jpg,"heron, a;b"\n', "may be one tag or several"),
        ("SourceFile,Subject\na.jpg,heron|lake\n", "may be one tag or several"),
        ("| path | tags |\n|---|---|\n| a.jpg | x |\n", "Markdown"),
        ("", "names no photo"),
        (b"PK\x03\x04", "workbook"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "not text"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_ambiguous_or_broken_names_its_cause(tmp_path, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "tags", "said"),
    [
        ('file,keywords\na.jpg,"heron, lake,1,000"', "heron;lake;1,000", "separate tags"),
        ('path,tags\nb.jpg,sky\na.jpg,"sky, sea"', "sky;sea", "separate tags"),
        ('path,tags\na.jpg,"Rivera, Ana"', "Rivera, Ana", "part of names"),
        ('path,tags\na.jpg,"salt, pepper;sky"', "salt, pepper;sky", "part of names"),
        ('path,tag 1,tag 2\na.jpg,"salt, pepper",sky', "salt, pepper;sky", "part of names"),
        ('path,tags (comma-separated)\na.jpg,"Hund, Strand"', "Hund;Strand", None),
        ('path,tags (semicolon-separated)\na.jpg,"salt, pepper"', "salt, pepper", None),
        ('path,tags,rejected\na.jpg,"salt, pepper"', "salt, pepper", None),
        ('SourceFile,Subject\nb.jpg,Hund\nc.jpg,See\na.jpg,"Hund, See"', "Hund;See", "separate"),
        ("path,tags,label\na.jpg,sky,red", "sky", "from “tags”, not “label”"),
        ("path\na.jpg", "", "No row has a tag"),
        ("file,species\na.jpg,heron", "heron", "from “species”"),
        ("path,tags\na.jpg,Été".encode("cp1252"), "Été", "taken to be cp1252"),
        ("path,tags\na.jpg,Été;sky", "Été;sky", None),
    ],
)
def test_what_could_be_meant_otherwise_is_told(tmp_path, content, tags, said):
    notes = []
    assert read(tmp_path, content, notes.append)[-1].tags == parse_tags(tags)
    assert [said in note for note in notes] == [True] * bool(said)


# As ExifTool 12.57 prints one photo, whose Label and Category are no keywords.
EXIFTOOL = {
    "plain": 'SourceFile,Subject,HierarchicalSubject\n./a.jpg,"birds, heron, lake",birds|heron',
    "-G1": "SourceFile,XMP-dc:Subject,XMP-digiKam:TagsList,IPTC:Keywords,XMP-xmp:Label\n"
    'a.jpg,"heron, lake",birds/heron,"heron, lake",Red',
    "-G0:1": 'SourceFile,XMP:XMP-lr:HierarchicalSubject\na.jpg,"birds|heron, lake"',
    "-f": 'SourceFile,Keywords,TagsList,Subject#\na.jpg,-,"birds/heron, lake",-',
    "-sep ;": "SourceFile,Subject,TagsList\na.jpg,heron;lake,birds/heron",
    "-sep //": "SourceFile,Subject,TagsList\na.jpg,heron//lake,birds/heron//lake",
    "-struct": 'SourceFile,Subject,HierarchicalSubject\na.jpg,"[heron,lake]",[birds||heron]',
    "-csvDelim ;": "SourceFile;Subject;TagsList\na.jpg;heron, lake;birds/heron",
    "retyped": 'Source file,Subject,Hierarchical Subject\na.jpg,"heron, lake",birds|heron',
    "every field": "SourceFile,FileName,Directory,XPKeywords,Category,Subject,TagsList\n"
    'a.jpg,a.jpg,.,heron;lake,abc,"heron, lake",birds/heron',
}


@pytest.mark.parametrize("options", EXIFTOOL)
def test_exiftool_columns_give_each_tag_once(tmp_path, options):
    expected = TableRow(2, tmp_path / "a.jpg", [("birds", "heron"), ("lake",)], [])
    assert read(tmp_path, EXIFTOOL[options]) == [expected]


@pytest.mark.parametrize("cell", ['"heron;Rivera, Ana;AC/DC"', '"[heron,Rivera|, Ana,AC/DC]"'])
def test_exiftool_can_keep_a_comma_in_a_name(tmp_path, cell):
    (row,) = read(tmp_path, f"SourceFile,Subject\na.jpg,{cell}\n")
    assert row.tags == [("heron",), ("Rivera, Ana",), ("AC/DC",)]


def test_a_photo_with_very_many_tags_reads_back(tmp_path):
    rows = [TableRow(2, tmp_path / "a.jpg", [(f"{n}, {'x' * 90}",) for n in range(1500)], [])]
    write_table(tmp_path / "t.csv", rows)
    assert read_table(tmp_path / "t.csv") == rows


@pytest.mark.parametrize("delimiter", ",;")
def test_exported_cells_cannot_run_as_formulas(tmp_path, delimiter):
    tags = parse_tags(r"=1+1;+a;-b;@c;d\;=e")
    write_table(tmp_path / "t.csv", [TableRow(0, tmp_path / "a.jpg", tags, tags[1:])])
    rows = csv.reader((tmp_path / "t.csv").read_text("utf-8").splitlines(), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


NAMES = st.text("ab ,;|\\\"'=-#é\t", min_size=1) | st.text(min_size=1) | st.just("b.jpg")
TAGS = st.lists(st.lists(NAMES, min_size=1, max_size=3).map(clean_path).filter(bool), max_size=3)
STEMS = st.text("ab ,;\"'=é\t\n\r\ufffe\uffff" + "\udce9\\" * (os.name == "posix"), max_size=6)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
@SMALL
@given(st.lists(st.tuples(STEMS, TAGS, TAGS), max_size=4))
def test_export_then_import_loses_nothing(tmp_path_factory, name, entries):
    folder = tmp_path_factory.getbasetemp()
    rows = [(folder / f"{stem}.jpg", tags, rejected) for stem, tags, rejected in entries]
    write_table(folder / name, (TableRow(0, *row) for row in rows))
    assert [(row.photo, row.tags, row.rejected) for row in read_table(folder / name)] == rows


HEADINGS = ["path", "tags", "rejected", "SourceFile", "Subject", "folder"]
PIECES = [*HEADINGS, "sep=", "a.jpg", "x", "X", *",;\t\n\r\"\\|' #[]-"]


@SMALL
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_input_gives_rows_or_a_clear_error(tmp_path_factory, content):
    with suppress(UnreadableFile):
        rows = read(tmp_path_factory.getbasetemp(), content)
        assert all(Path.is_absolute(row.photo) and all(row.tags) for row in rows)


def test_an_accent_late_in_a_large_table_is_seen(tmp_path):
    assert read(tmp_path, "a.jpg,sky\n" * 30_000 + "b.jpg,Pão")[-1].tags == [("Pão",)]
