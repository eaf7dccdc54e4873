"""Lightroom keyword lists: a term a line, a tab a level, `{synonym}` and `[heading]`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath, clean_path, tag_key
from phototagger.media.text import read_text, write_text

# The format has no escape. A name that looks like its markup gets this invisible character.
_GUARD = "\u2060"
_SPACES_PER_TAB = 8
# What a spreadsheet makes of a name with a comma or a quotation mark.
_QUOTED = re.compile(r'"[^",]*+(?:,|"")(?:[^"]|"")*+"')


@dataclass(frozen=True, slots=True)
class ListedTag:
    path: TagPath
    synonyms: tuple[str, ...] = ()
    heading: bool = False
    """A heading groups keywords, and Lightroom does not export it with photos."""


def read_keyword_list(path: Path, encoding: str | None = None) -> list[ListedTag]:
    """Return each term of a list once, parents before their children."""
    terms: dict[TagPath, ListedTag] = {}
    above: list[tuple[int, TagPath]] = []  # The indent and key of each open level.
    for number, indent, text in _lines(read_text(path, encoding)):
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

    write_text(path, "".join(f"{line}\n" for line in lines(())))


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
