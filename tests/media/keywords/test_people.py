"""People who are named in face regions and in PersonInImage."""

import pytest

from phototagger.media.writing import embed_keywords, write_sidecar
from tests.collection import sidecar_of
from tests.media.keywords.fields import jpeg, lightroom, rewrite, subject, tags_of
from tests.media.samples import bag, exiftool, fields_of, packet, save, sidecar

ANA = ("People", "Ana")
IPTC = 'xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"'


def regions(*items, prefix="mwg-rs", declared=""):
    return (
        f'<{prefix}:Regions {declared} rdf:parseType="Resource"><{prefix}:RegionList><rdf:Bag>'
        f"{''.join(items)}</rdf:Bag></{prefix}:RegionList></{prefix}:Regions>"
    )


def face(name, kind="Face"):
    return f'<rdf:li mwg-rs:Name="{name}" mwg-rs:Type="{kind}"/>'


@pytest.mark.parametrize(
    "field",
    [
        regions(face("Ana"), face("ana"), face("AF", "Focus"), face("0123", "BarCode"), face("")),
        regions(face("Ana"), *map(face, ["Unknown", "f" * 16, "Unconfirmed", "Ignored"])),
        regions('<rdf:li><rdf:Description mwg-rs:Name="Ana" mwg-rs:Type="Face"/></rdf:li>'),
        regions('<rdf:li rdf:parseType="Resource"><mwg-rs:Name>Ana</mwg-rs:Name></rdf:li>'),
        regions(
            '<rdf:li rs:Name="Ana" rs:Type="Face" rs:NameAssignType="manual"/>',
            '<rdf:li rs:Name="Bo" rs:Type="Face" rs:NameAssignType="denied"/>',
            prefix="rs",
            declared='xmlns:rs="http://ns.acdsee.com/regions/"',
        ),
        f"<ext:PersonInImage {IPTC}>Ana</ext:PersonInImage>",
    ],
    ids=["attributes", "placeholders", "description", "elements", "ACDSee", "no list"],
)
def test_the_forms_of_a_name(tmp_path, field):
    assert tags_of(sidecar(tmp_path, field)) == tags_of(jpeg(tmp_path, field)) == ["People|Ana"]


def test_the_fields_as_exiftool_writes_them(tmp_path):
    paths = [save(tmp_path / name) for name in ("a.jpg", "a.png", "a.tif", "a.webp")]
    paths.append(sidecar(tmp_path))
    exiftool(
        "-RegionInfo={RegionList=[{Name=Ana,Type=Face,Area={X=0.5,Y=0.5,W=0.1,H=0.1}}]}",
        "-RegionInfoMP={Regions=[{PersonDisplayName=Bo},{Rectangle=0}]}",
        "-PersonInImage=Li, Cy",
        "-PersonInImageWDetails={PersonName=Di}",
        "-XMP:Subject=garden",
        *paths,
    )
    for path in paths:
        assert tags_of(path) == ["People|Ana", "People|Bo", "People|Di", "People|Li, Cy", "garden"]


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [(subject("ANA"), "ANA"), (lightroom("Family|Ana"), "Family|Ana")],
)
def test_a_person_who_is_a_keyword_is_not_a_second_tag(tmp_path, keywords, expected):
    assert tags_of(sidecar(tmp_path, keywords, regions(face("Ana")))) == [expected]


@pytest.mark.parametrize("embedded", [False, True])
def test_a_person_is_removed_renamed_and_restored_while_the_regions_stay(tmp_path, embedded):
    drawn = regions(face("Ana"), face("Bo"))
    path = jpeg(tmp_path, drawn) if embedded else sidecar(tmp_path, drawn)
    write = embed_keywords if embedded else write_sidecar
    steps = [
        ([], [ANA], ["People|Bo"]),
        ([("Family", "Bo Li")], [("People", "Bo")], ["Family|Bo Li"]),
        ([ANA], [], ["Family|Bo Li", "People|Ana"]),
        ([], [ANA, ("Family", "Bo Li")], []),
    ]
    for add, remove, expected in steps:
        assert write(path, add, remove)
        assert tags_of(path) == expected
        assert drawn.encode() in path.read_bytes()


def test_a_region_does_not_revive_a_keyword_that_another_program_removed(tmp_path):
    path = sidecar(tmp_path, regions(face("Ana")), bag("dc:subject", "Ana"))
    write_sidecar(path, [("sea",)], [])
    rewrite(path, subject("sea"), lightroom("sea"))
    assert tags_of(path) == ["sea"]
    write_sidecar(path, [("lake",)], [])
    assert tags_of(path) == ["lake", "sea"]
    assert fields_of(path)[0]["XMP-mwg-rs:RegionInfo"]["RegionList"][0]["Name"] == "Ana"


@pytest.mark.parametrize("place", ["sidecar", "photo", "photo, with embedding"])
def test_a_new_library_does_not_bring_a_person_back(collection, tmp_path, place):
    library, drawn = collection.library, packet(regions(face("Ana"), face("Bo")))
    photo = save(collection.folder / "a.jpg", xmp=b"" if place == "sidecar" else drawn)
    if place == "sidecar":
        sidecar_of(photo).write_bytes(drawn)
    collection.scan()
    library.configure(embed="embedding" in place)
    assert collection.tags() == {"a.jpg": {"People|Ana", "People|Bo"}}
    library.remove("People|Ana", photo)
    library.rename_tag("People|Bo", "Family|Bo Li")
    assert [line.status for line in library.write()] == ["written"]
    collection.scan()
    assert library.write() == []
    assert (
        collection.tags()
        == collection.rebuilt_tags(tmp_path / "new")
        == {"a.jpg": {"Family|Bo Li"}}
    )
