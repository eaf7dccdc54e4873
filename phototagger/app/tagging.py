"""The tags of the selection: showing, typing and copying them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from phototagger.app.session import Session, Unsaved
from phototagger.core.arrays import Ints
from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import State, format_tag, format_tags, loose_key, parse_tag, parse_tags
from phototagger.core.wording import counted, shown, written
from phototagger.library import Catalog

MOST_COMPLETIONS, _MOST_HEADINGS = 12, 4


class Chip(NamedTuple):
    tag: str
    text: str
    state: str
    """`confirmed`, `partial`, `unchecked` or `rejected`."""


def chips(catalog: Catalog, photos: Ints, unsaved: Sequence[Unsaved] = ()) -> list[Chip]:
    """Return these photos' commonest tags first, and the rejected ones last."""
    vocabulary, ranked = catalog.vocabulary, {}
    confirmed, unchecked = catalog.tally("confirmed", photos), catalog.tally("unchecked", photos)
    for tag, count in (catalog.tally("rejected", photos) | confirmed).items():
        name, on_all = vocabulary.rows[tag].name, count == len(photos)
        text = name if on_all else f"{name}, {count:,} of {len(photos):,}"
        state = "rejected" if tag not in confirmed else "confirmed" if on_all else "partial"
        chip = Chip(vocabulary.text(tag), text, "unchecked" if tag in unchecked else state)
        ranked[chip.tag] = -confirmed.get(tag, 0), name.casefold(), chip
    for typed, decided, theirs in unsaved:
        if np.array_equal(theirs, photos):
            ranked.pop(text := format_tag(path := vocabulary.resolve(typed)), None)
            if decided:
                rank = -len(photos) * (decided == State.CONFIRMED)
                ranked[text] = rank, path[-1].casefold(), Chip(text, path[-1], decided.value)
    return [chip for *_, chip in sorted(ranked.values())]


def remove_chip(session: Session, chip: Chip) -> None:
    """Take away what the chip shows, and leave the opposite decisions in the selection."""
    photos, is_rejection = session.selected_ids, chip.state == "rejected"
    having = session.catalog.having("rejected" if is_rejection else "confirmed", chip.tag, photos)
    session.decide([(chip.tag, None, photos[having].tolist())])


def check_tags(session: Session) -> None:
    """Confirm, as seen, the tags that the selection was given in bulk."""
    catalog, photos = session.catalog, session.selected_ids
    tags = map(catalog.vocabulary.text, catalog.tally("unchecked", photos))
    having = {tag: photos[catalog.having("unchecked", tag, photos)].tolist() for tag in tags}
    session.decide([(tag, State.CONFIRMED, theirs) for tag, theirs in having.items()])


def copy_tags(session: Session) -> str:
    """Return the selection's tags as text. Its last “;” tells that any comma belongs to a name."""
    tags = session.catalog.tally("confirmed", session.selected_ids)
    session.said(f"Copied {counted(len(tags), 'tag')}.")
    return format_tags(session.catalog.vocabulary.paths[tag] for tag in tags) + ";"


def paste_tags(session: Session, text: str) -> None:
    session.confirm_on_selection(split_tags(text, session.catalog))


def split_tags(text: str, catalog: Catalog) -> list[str]:
    """Read a typed or pasted list. Commas separate tags only where nothing says otherwise."""
    text = re.sub(r"[\r\n\t]", ";", written(text))
    if not re.search("[;|]", text) and not catalog.vocabulary.matching(text):
        text = text.replace(",", ";")
    return [*dict.fromkeys(map(format_tag, parse_tags(text)))]


class Offer(NamedTuple):
    """What typed text could become, and the line that says so."""

    text: str
    label: str


def completions(text: str, catalog: Catalog) -> list[Offer]:
    """Return the offers, the likeliest first. Making a new tag is always one of its own."""
    text, vocabulary = written(text), catalog.vocabulary
    cut = 0 if _containing(text, catalog) else max(map(text.rfind, ";,\n")) + 1
    earlier, typed = text[:cut], text[cut:]
    earlier = earlier if re.search("[;|\n]", text) else earlier.replace(",", ";")
    likely, others = list[Offer](), list[Offer]()
    for tag in _containing(typed, catalog):
        label = f"{shown(vocabulary.text(tag))}  ({catalog.decisions.counts[tag]:,})"
        offer = Offer(f"{earlier}{format_tags([vocabulary.paths[tag]])};", label)
        # Someone who types "cat" does not mean "Education".
        begins = re.search(
            rf"(?<!\w){re.escape(loose_key(typed.strip()))}", vocabulary.spellings[tag]
        )
        (likely if begins else others).append(offer)
    with suppress(PhototaggerError):  # Entering it will say what is wrong with it.
        new = [tag for tag in split_tags(text, catalog)[-1:] if not vocabulary.meant_by(tag)]
        if new and typed.strip():
            first, *rest = _new_tags(text, earlier, new[0], catalog)
            likely, others = [*likely, first], others + rest
    if typed.strip() and cut and not re.search("[;|\n]", text):
        others.append(Offer(f"{text};", f"New tag “{text.strip()}”, with its comma"))
    return likely + others


def _new_tags(text: str, earlier: str, tag: str, catalog: Catalog) -> list[Offer]:
    """Offer a tag as it was typed, with “>” or “/” as levels, and under each heading."""

    def nested(*levels: str) -> Offer:
        return Offer(f"{earlier}{format_tags([levels])};", f"New tag “{shown(levels)}”")

    typed, path = Offer(text, f"New tag “{shown(tag)}”"), parse_tag(tag)
    if path[1:]:
        return [typed]
    levels = [*filter(None, map(str.strip, re.split("[>›/]", path[0])))]
    if not levels[1:]:
        heads = catalog.branch_heads()[:_MOST_HEADINGS]
        return [typed, *(nested(*parse_tag(head), *path) for head in heads)]
    # "AC/DC" is one name, unless there is a tag AC.
    is_path = "/" not in path[0] or catalog.vocabulary.matching(levels[0])
    return [nested(*levels), typed] if is_path else [typed, nested(*levels)]


def _containing(typed: str, catalog: Catalog) -> list[int]:
    """Return the tags that hold this text: those of that name, that start so, then the rest."""
    key, vocabulary = loose_key(typed.strip()), catalog.vocabulary
    found = [tag for tag, spellings in vocabulary.spellings.items() if key in spellings]
    counts = catalog.decisions.counts
    named, spellings = vocabulary.matching(typed), vocabulary.spellings
    found.sort(key=lambda tag: (tag not in named, f"\n{key}" not in spellings[tag], -counts[tag]))
    return found[:MOST_COMPLETIONS] if key else []
