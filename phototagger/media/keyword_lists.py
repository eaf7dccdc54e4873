"""Lightroom keyword lists: a term a line, a tab a level, `{synonym}` and `[heading]`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath, clean_path, tag_key
from phototagger.media.text import Note, passes_for_a_document, read_text, unheard, write_text

# The format has no escape. A name that looks like its markup gets this invisible character.
_GUARD = "\u2060"
_SPACES_PER_TAB = 8
# What a spreadsheet makes of a name with a comma or a quotation mark.
_QUOTED = re.compile(r'"[^",]*+(?:,|"")(?:[^"]|"")*+"')
# The first lines of tables, which would each become one long keyword.
_TABLES = {
    r"include on export[,;\t]": "Lightroom's keywords with their options: export them as .txt",
    r"(sourcefile|path|directory|file ?name)[,;\t](tags|keywords|subject|file ?name|xmp)": (
        "a table of photos, not a keyword list: import it as a table of tags"
    ),
}


@dataclass(frozen=True, slots=True)
class ListedTag:
    path: TagPath
    synonyms: tuple[str, ...] = ()
    heading: bool = False
    """A heading groups keywords, and Lightroom does not export it with photos."""


def read_keyword_list(
    path: Path, encoding: str | None = None, note: Note = unheard
) -> list[ListedTag]:
    """Return each term of a list once, parents before their children."""
    if table := _table_of(content := read_text(path, encoding, note)):
        raise UnreadableFile(f"The file is {table}.")
    terms: dict[TagPath, ListedTag] = {}
    above: list[tuple[int, TagPath]] = []  # The indent and key of each open level.
    for number, indent, text in _lines(content):
        try:
            if text[0] + text[-1] == "{}":
                # Some lists put a synonym level with its term, not one deeper.
                owners = [key for depth, key in above if depth < indent] or [k for _, k in above]
                if not owners:
                    raise PhototaggerError("A synonym comes before any keyword.")
                term = terms[owners[-1]]
                synonyms = dict.fromkeys(term.synonyms + clean_path([text[1:-1]]))
                terms[owners[-1]] = replace(term, synonyms=tuple(synonyms))
                continue
            heading = text[0] + text[-1] == "[]"
            if name := clean_path([text[1:-1] if heading else text.removeprefix(_GUARD)]):
                above = [level for level in above if level[0] < indent]
                tag = clean_path((terms[above[-1][1]].path if above else ()) + name)
                terms.setdefault(tag_key(tag), ListedTag(tag, (), heading))
                above.append((indent, tag_key(tag)))
        except PhototaggerError as error:
            raise UnreadableFile(f"Line {number}: {error}") from None
    return list(terms.values())


def write_keyword_list(path: Path, terms: Iterable[ListedTag]) -> None:
    """Write terms, and the parents that they imply, as a list that Lightroom imports."""
    children: dict[TagPath, dict[TagPath, ListedTag]] = defaultdict(dict)
    for term in terms:
        key = tag_key(term.path)
        for depth in range(1, len(key)):
            children[key[: depth - 1]].setdefault(key[:depth], ListedTag(term.path[:depth]))
        children[key[:-1]][key] = term

    def lines(parent: TagPath) -> Iterator[str]:
        indent = "\t" * len(parent)
        for key, term in children[parent].items():
            name = term.path[-1]
            looks_marked = (
                name[0] + name[-1] in ("[]", "{}")
                or name.startswith(_GUARD)
                or bool(_QUOTED.fullmatch(name))
            )
            yield indent + (f"[{name}]" if term.heading else _GUARD * looks_marked + name)
            yield from (f"{indent}\t{{{synonym}}}" for synonym in term.synonyms)
            yield from lines(key)

    text = "".join(f"{line}\n" for line in lines(()))
    write_text(
        path, f"{_GUARD}\n{text}" if passes_for_a_document(text) or _table_of(text) else text
    )


def _table_of(text: str) -> str | None:
    return next((kind for start, kind in _TABLES.items() if re.match(start, text, re.I)), None)


def _lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the number, indent and text of each line that is not blank."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if content := line.strip():
            indent = line[: len(line) - len(line.lstrip())]
            # Spaces indent as well, unless they only trail a tab.
            width = indent.count("\t") * _SPACES_PER_TAB or len(indent)
            if _QUOTED.fullmatch(content):
                content = content[1:-1].replace('""', '"')
            yield number, width, content
