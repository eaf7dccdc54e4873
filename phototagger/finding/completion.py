"""What the end of a query could become."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

import numpy as np

from phototagger.core.records import Completion
from phototagger.core.tags import loose_key
from phototagger.finding import texts
from phototagger.finding.query import Term, field_names
from phototagger.finding.reading.gazetteer import towns
from phototagger.finding.reading.terms import NUMBERS, STATES, numbers, stars_choice, tag_choice
from phototagger.snapshot.catalog import Catalog

_MOST, _MOST_WORDS = 10, 4
_WITH_FIELD = re.compile(r'(?<![^\s(])(\w+): ?(?:"((?:""|[^"])*)|([^\s()"]*))$')
_BARE_WORDS = re.compile(r'(?<![^\s(])[^():"\s][^():"]*$')


def complete(catalog: Catalog, query: str) -> list[Completion]:
    found = {each.label: each for each in _endings(catalog, query) if each.query != query}
    return [*found.values()][:_MOST]


def _endings(catalog: Catalog, query: str) -> Iterator[Completion]:
    def at(start: int, choices: Iterator[Completion], most: int) -> list[Completion]:
        return [Completion(query[:start] + new, label) for new, label in islice(choices, most)]

    if (term := _WITH_FIELD.search(query)) and (field := term[1].lower()) in field_names():
        typed = (term[2] or term[3] or "").replace('""', '"')
        yield from at(term.start(), _values(catalog, field, typed), _MOST)
    elif query.count('"') % 2 == 0 and (run := _BARE_WORDS.search(query)):
        starts = [run.start() + word.start() for word in re.finditer(r"\S+", run[0])]
        last = query[starts[-1] :].lower()
        fields = (name for name in field_names() if len(last) > 1 and name.startswith(last))
        yield from at(starts[-1], (Completion(f"{name}:", f"{name}:") for name in fields), _MOST)
        # "marie cu" is one name if it can be, and a space starts the next.
        for start in starts[-_MOST_WORDS:] * (not query[-1].isspace()):
            named = at(start, _values(catalog, "tag", query[start:]), 6)
            for field in "folder", "place", "camera":
                named += at(start, _values(catalog, field, query[start:]), 3)
            if named:
                yield from named
                return


def _values(catalog: Catalog, field: str, typed: str) -> Iterator[Completion]:
    """Yield a field's values that have a word that starts so, the likeliest first."""

    def choice(value: str, label: str = f"{field.capitalize()} “{{}}”") -> Completion:
        return Completion(str(Term(field, value)), label.format(" ".join(value.split())))

    key, start = loose_key(typed), texts.spaced(typed).rstrip()
    match field:
        case "tag" | "rejected":
            held = texts.of_tags(catalog).holding(start) & ~catalog.decisions.declined_subjects
            tags = np.flatnonzero(held)
            for tag in tags[np.argsort(-catalog.decisions.counts[tags], kind="stable")].tolist():
                if tag in catalog.vocabulary.rows:
                    yield tag_choice(catalog, tag, field)
        case "folder":
            folders, _ = texts.of_folders(catalog)
            paths = (folders.values[at] for at in np.flatnonzero(folders.holding(start)))
            names = {name for path in paths for name in PurePath(path).parts}
            yield from (choice(name) for name in sorted(names) if start in texts.spaced(name))
        case "is":
            yield from (choice(each, each.capitalize()) for each in STATES if each.startswith(key))
        case "rating":
            ranges = ((stars, most) for stars in range(5, 0, -1) for most in {5: 0, stars: 0})
            stars = (stars_choice(*ends) for ends in (*ranges, (0, 0)))
            yield from (each for each in stars if each.query.startswith(f"rating:{key}"))
        case "near":
            for town in towns(typed, partly=True) if typed[1:] else ():
                yield choice(town.name, "Near {}")
        case "date" | "name" | "looks" | "position" | "zone":
            return
        case _:
            values, codes = texts.of_field(catalog, field)
            counts = np.bincount(codes, minlength=len(values.values))
            found = np.flatnonzero((values.holding(start) & (counts > 0))[1:]) + 1
            if field in NUMBERS:
                stated = [values.values[at] for at in found]
                yield from (choice(stated[at], NUMBERS[field]) for at in numbers(stated).argsort())
            else:
                yield from (choice(values.values[at]) for at in found[np.argsort(-counts[found])])
