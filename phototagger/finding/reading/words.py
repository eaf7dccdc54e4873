"""What bare words mean: a tag, a date, some stars, part of a name or caption, or a description."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce

import numpy as np

from phototagger.core.arrays import Mask
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Completion
from phototagger.finding import texts
from phototagger.finding.description import NEEDS_A_MODEL, reads_words
from phototagger.finding.query import LONGEST_NAME_IN_WORDS, Term, field_names
from phototagger.finding.reading.dates import period
from phototagger.finding.reading.terms import MOST_OTHERS, WORDED, Meaning, read_term, tag_choice
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import with_any
from phototagger.snapshot.vocabulary import starter_subjects

_SMALL = "a an and at by during for from in near of on over the to under with"
_ADJECTIVES = "big black blue brown dark green grey little new old orange pink red small yellow"
_COUNTS = ("no", "one", "two", "three", "four", "five")
_STARS = re.compile(rf"([0-5]|{'|'.join(_COUNTS)})(\+?)[ -]?stars?")
_LABEL = re.compile("(red|orange|yellow|green|blue|purple) label")
_FILTERS = ("date", "rating", "label")
_YEARS = range(1820, 2100)  # Other numbers are those of files.


def read_words(catalog: Catalog, words: Sequence[str], may_describe: bool) -> list[Meaning]:
    """Return meanings that must all hold. Words that name nothing together become a description."""
    phrases = [*_whole_tags(catalog, words)]
    meanings = [*_names_joined(catalog, [*_dates_joined(catalog, phrases)])]
    for each in meanings:
        _refuse_unknown_field(each)
    pieces = dict(enumerate(meanings))
    rest = [at for at, each in pieces.items() if each.field not in _FILTERS]

    def is_literal() -> bool:
        linked = any(_is_small(pieces[at]) for at in rest if at < len(meanings) - 1)
        return not linked and _hold_together([pieces[at] for at in rest])

    rest = [at for at in rest if pieces[at].query != "and"]
    if may_describe and not is_literal():
        # In "marie on a beach in Siena" the ends are filters, since no model knows their looks.
        for end in 0, -1:
            while rest and (_is_name(catalog, edge := pieces[rest[end]]) or _is_small(edge)):
                at = rest.pop(end)
                if _is_small(edge) and len(pieces) > 1:
                    del pieces[at]
        if not is_literal():
            run = range(rest[0], rest[-1] + 1)
            described = [pieces.pop(at) for at in run if at in rest or pieces[at].query == "and"]
            pieces[rest[0]] = _described(catalog, described)
    return [pieces[at] for at in sorted(pieces) if pieces[at].query != "and"]


def read_phrase(catalog: Catalog, text: str) -> Meaning:
    """Return the tag of exactly this name, or else everything that the words may mean."""
    found = [*_possible(catalog, text)]
    if not catalog.vocabulary.matching(text):
        return _either(catalog, text, found or [read_term(catalog, "name", text)])
    tag, loosely = read_term(catalog, "tag", text), _choices(catalog, text, found)
    others = dict.fromkeys(each for each in (*tag.others, *loosely) if each.label != tag.label)
    return tag._replace(query=text, field="whole tag", others=(*others,))


def _whole_tags(catalog: Catalog, words: Sequence[str]) -> Iterator[str]:
    """Split words into phrases, keeping together the longest runs that name a tag."""
    while words:
        most = min([*words, "and"].index("and"), LONGEST_NAME_IN_WORDS)
        lengths = range(most, 1, -1)
        length = next((n for n in lengths if catalog.vocabulary.matching(" ".join(words[:n]))), 1)
        yield " ".join(words[:length])
        words = words[length:]


def _dates_joined(catalog: Catalog, phrases: list[str]) -> Iterator[Meaning]:
    """Read each phrase, but "4 july 2022" and "4 stars" as one."""
    while phrases:
        runs = (phrases[:length] for length in (5, 4, 3, 2))
        run = next((run for run in runs if _as_term(" ".join(run))), phrases[:1])
        phrases = phrases[len(run) :]
        if len(run) == 1:
            yield read_phrase(catalog, run[0])
            continue
        yield from _joined(catalog, " ".join(run), run)


def _names_joined(catalog: Catalog, pieces: list[Meaning]) -> Iterator[Meaning]:
    """Make one meaning of the longest runs that are found in a name, such as "ski week"."""
    while pieces:
        length = 1
        for last, piece in enumerate(pieces[:LONGEST_NAME_IN_WORDS]):
            if _is_small(pieces[0]) or piece.field in _FILTERS:
                break
            if last and not _is_small(piece):
                if not any(_possible(catalog, _text(pieces[: last + 1]))):
                    break
                length = last + 1
        run, pieces = pieces[:length], pieces[length:]
        weighty = [each.query for each in run if not _is_small(each)]
        yield from _joined(catalog, _text(run), weighty) if run[1:] else run


def _joined(catalog: Catalog, text: str, words: list[str]) -> list[Meaning]:
    """Read words as one phrase, without losing what they find apart as tags or in file names."""
    found, apart = [*_possible(catalog, text)], []
    for word in sorted(words, key=str.isdecimal):  # Digits are in most names, so they go last.
        is_tag = catalog.vocabulary.matching(word)
        apart.append(read_phrase(catalog, word) if is_tag else read_term(catalog, "name", word))
        if not apart[-1].photos.any():
            break
    if (photos := _all_of(apart)).any():
        tags = [word for each in apart if each.field == "whole tag" for word in each.query.split()]
        if sorted(tags) == sorted(word for word in text.split() if word != "and"):
            return apart
        query = " and ".join(each.query for each in apart)
        found.append(Meaning(query, "Each word by itself", photos, "each word"))
    return [_either(catalog, text, found)]


def _as_term(text: str) -> tuple[str, str] | None:
    """Return the field and value of a date, a number of stars or a colour label."""
    if label := _LABEL.fullmatch(text.lower()):
        return "label", label[1]
    if stars := _STARS.fullmatch(text.lower()):
        count = _COUNTS.index(stars[1]) if stars[1] in _COUNTS else stars[1]
        return "rating", f"{count}{'..' * len(stars[2])}"
    if (when := period(text)) and any(when) and all(int(e[:4]) in _YEARS for e in when if e):
        return "date", str(when)
    return None


def _possible(catalog: Catalog, text: str) -> Iterator[Meaning]:
    """Yield each meaning that finds something. A date or a rating counts even if it does not."""
    if term := _as_term(text):
        yield read_term(catalog, *term)
    words = texts.spaced(text)
    if words.strip() and text.lower() not in _SMALL.split() and (not term or text.isdecimal()):
        if tags := _tags_holding(catalog, words):
            each = [tag_choice(catalog, tag) for tag in tags[:MOST_OTHERS]]
            query = f"({' or '.join(one.query for one in each)})" * (len(each) == len(tags))
            photos = with_any(catalog.decisions.carried, tags)
            several = Meaning(query, f"{len(tags):,} tags with “{text}”", photos, "tag", (*each,))
            yield several if tags[1:] else Meaning(*each[0], photos, "tag")
        folders, codes = texts.of_folders(catalog)
        if (held := folders.holding(words)).any():
            (photos := np.zeros(catalog.photos.size, bool))[catalog.photos.ids] = held[codes]
            yield Meaning(str(Term("folder", text)), f"Folder “{text}”", photos, "folder")
        for field in WORDED:
            values, codes = texts.of_field(catalog, field)
            if (held := values.holding(words)).any() and (photos := held[codes]).any():
                label = f"{field.capitalize()} “{text}”"
                yield Meaning(str(Term(field, text)), label, photos, field)
    if (named := read_term(catalog, "name", text)).photos.any():
        yield named._replace(field="file name")


def _tags_holding(catalog: Catalog, words: str) -> list[int]:
    """Return the tags in use with these words in their names, commonest first."""
    counts = catalog.decisions.counts
    tags = np.flatnonzero(texts.of_tags(catalog).holding(words) & (counts > 0))
    return [int(tag) for tag in tags[np.argsort(-counts[tags], kind="stable")]]


def _either(catalog: Catalog, text: str, found: list[Meaning]) -> Meaning:
    """Return the union of meanings. Its label names only those that add photos."""
    first, photos, adding = found[0], found[0].photos, []
    for each in found[1:]:
        if (each.photos & ~photos).any():
            photos = photos | each.photos
            adding.append(each.field)
    label = " or ".join([first.label, *adding])
    others = [each for each in _choices(catalog, text, found) if each.label != label]
    return Meaning(text, label, photos, first.field, (*others,))


def _choices(catalog: Catalog, text: str, found: list[Meaning]) -> list[Completion]:
    choices = [choice for each in found for choice in (each.choice, *each.others) if choice.query]
    if reads_words(catalog) and not _as_term(text):
        choices.append(Completion(str(Term("looks", text)), f"Looks like “{text}”"))
    return choices


def _described(catalog: Catalog, run: list[Meaning]) -> Meaning:
    """Read pieces as a description. A photo in which each of them is found counts too."""
    text, weighty = _text(run), [each for each in run if not _is_small(each)]
    photos, unnamed = _all_of(weighty), f"Nothing is called “{text}”"
    known = [each for each in weighty if each.photos.any()]
    if not reads_words(catalog):
        label = f"Each word of “{text}”" if photos.any() else unnamed
        others = [each.choice for each in known]
        return Meaning(text, label, photos, "", (*others,), f"{unnamed}. {NEEDS_A_MODEL}")
    others = []
    for each in known if weighty[1:] else ():
        rest = read_term(catalog, "looks", _text([other for other in run if other is not each]))
        others.append(Completion(f"{each.query} {rest.query}", f"{each.label}  +  {rest.label}"))
    if known[1:] and photos.any():
        query = " and ".join(each.query for each in known)
        others.append(Completion(query, "  +  ".join(each.label for each in known)))
    note = f"{unnamed}, so it was read as a description."
    return Meaning(text, f"Looks like “{text}”", photos, "looks", (*others,), note, text)


def _hold_together(run: list[Meaning]) -> bool:
    return all(each.field == "whole tag" for each in run) or bool(_all_of(run).any())


def _is_small(piece: Meaning) -> bool:
    return piece.query.lower() in _SMALL.split() and piece.field != "whole tag"


def _is_name(catalog: Catalog, piece: Meaning) -> bool:
    """Tell a name such as Marie or Ski week from words for what a photo shows."""
    words = texts.spaced(piece.query)
    if all({word, word.removesuffix("s")} & _everyday_words() for word in words.split()):
        return False
    if piece.field in ("whole tag", "tag"):
        tags = catalog.vocabulary.matching(piece.query) or _tags_holding(catalog, words)
        return any(not catalog.vocabulary.rows[tag].name.islower() for tag in tags)
    return piece.field in ("folder", "place", "camera")


@cache
def _everyday_words() -> set[str]:
    return {*" ".join([_SMALL, _ADJECTIVES, *starter_subjects()]).split()}


def _refuse_unknown_field(piece: Meaning) -> None:
    field = re.match(r"([^\W\d_]{2,}):", piece.query)
    if field and piece.field != "whole tag" and not piece.photos.any():
        if field[1].lower() in (known := field_names()):
            raise PhototaggerError(f"Write what to look for after “{field[0]}”.")
        raise PhototaggerError(f"There is no field “{field[0]}”. There are: {', '.join(known)}.")


def _all_of(run: list[Meaning]) -> Mask:
    return reduce(np.logical_and, (each.photos for each in run))


def _text(run: list[Meaning]) -> str:
    return " ".join(each.query for each in run)
