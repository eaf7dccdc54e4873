from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.core.errors import UnreadableFile
from phototagger.core.tags import clean_path, tag_key
from phototagger.media.keyword_lists import ListedTag, read_keyword_list, write_keyword_list

LIST = "[WHO]\n\tRivera, Ana\n\t\t{Ana}\n\t\t{Mum}\nbirds\n\tgull\n\t\t007\n\tAC/DC\n"
TERMS = [
    ListedTag(("WHO",), (), True),
    ListedTag(("WHO", "Rivera, Ana"), ("Ana", "Mum")),
    ListedTag(("birds",)),
    ListedTag(("birds", "gull")),
    ListedTag(("birds", "gull", "007")),
    ListedTag(("birds", "AC/DC")),
]
SMALL = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def read(folder, content):
    (folder / "k.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_keyword_list(folder / "k.txt")


FORMS = {
    "clean": LIST,
    "utf-16": LIST.replace("\n", "\r\n").encode("utf-16"),
    "from a spreadsheet": LIST.replace("\n", "\t\t\r\r").encode("utf-8-sig"),
    "quoted by a spreadsheet": LIST.replace("Rivera, Ana", '"Rivera, Ana"'),
    "spaces": LIST.replace("\t", "  "),
    "repeated": LIST + "Birds\n\tGull\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_equals_the_clean_list(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == TERMS


def test_a_synonym_after_the_children_belongs_to_their_parent(tmp_path):
    assert read(tmp_path, "a\n\tb\n\t{c}\n") == [ListedTag(("a",), ("c",)), ListedTag(("a", "b"))]


def test_writing_adds_the_implied_parents(tmp_path):
    write_keyword_list(tmp_path / "k.txt", [TERMS[1], TERMS[4], TERMS[0], TERMS[5]])
    assert (tmp_path / "k.txt").read_text("utf-8") == LIST


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("\n{a}\n", "Line 2: A synonym comes before"),
        ("".join("\t" * depth + "a\n" for depth in range(40)), "Line 33: .* 32 levels"),
        ("path,tags\na.jpg,sky\n", "a table of photos"),
        ("Include On Export,Export Synonyms,\nY,Y,birds\n", "export them as .txt"),
    ],
    ids=["synonym first", "too deep", "table", "options"],
)
def test_a_bad_list_names_its_line(tmp_path, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["<html>", "%PDF-1.7", "path,tags", '{"a": 1', "{\\rtf1"])
def test_a_first_keyword_that_starts_like_a_document_reads_back(tmp_path, name):
    write_keyword_list(tmp_path / "k.txt", [ListedTag((name,))])
    assert read_keyword_list(tmp_path / "k.txt") == [ListedTag((name,))]


NAMES = (
    (st.text('ab[]{} ",\u2060') | st.text()).map(lambda s: "".join(clean_path([s]))).filter(bool)
)


@SMALL
@given(st.lists(st.tuples(st.integers(0), NAMES, st.lists(NAMES, unique=True), st.booleans())))
def test_a_written_list_reads_back(tmp_path_factory, entries):
    terms = {}
    for choice, name, synonyms, heading in entries[:20]:
        parents = [(), *(term.path for term in terms.values())]
        path = (*parents[choice % len(parents)], name)
        terms.setdefault(tag_key(path), ListedTag(path, tuple(synonyms), heading))
    file = tmp_path_factory.getbasetemp() / "k.txt"
    write_keyword_list(file, terms.values())
    assert set(read_keyword_list(file)) == set(terms.values())


@SMALL
@given(st.binary() | st.text('ab[]{} "\t\r\n'))
def test_any_input_gives_terms_or_a_clear_error(tmp_path_factory, content):
    with suppress(UnreadableFile):
        paths = [term.path for term in read(tmp_path_factory.getbasetemp(), content)]
        assert all(all(path) and path[:-1] in [(), *paths[:n]] for n, path in enumerate(paths))
