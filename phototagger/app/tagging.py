"""The tags of the selection: showing, typing and copying them."""

import re
from typing import NamedTuple

import numpy as np

from phototagger.app.session import Session
from phototagger.core.tags import State, format_tag, format_tags, loose_key, parse_tags
from phototagger.core.wording import counted
from phototagger.library import Catalog

MOST_COMPLETIONS = 12
_MOST_CHIPS = 60


class Chip(NamedTuple):
    tag: str
    text: str
    state: str
    """`confirmed`, `partial`, `unchecked` or `rejected`."""


def chips(session: Session) -> list[Chip]:
    """Return the selection's commonest tags first, and the rejected ones last."""
    catalog, photos, ranked = session.catalog, np.array(session.selection, int), []
    confirmed, unchecked = catalog.tally("confirmed", photos), catalog.tally("unchecked", photos)
    for tag, count in (catalog.tally("rejected", photos) | confirmed).items():
        name, on_all = catalog.vocabulary.rows[tag].name, count == len(photos)
        text = name if on_all else f"{name}, {count:,} of {len(photos):,}"
        state = "rejected" if tag not in confirmed else "confirmed" if on_all else "partial"
        chip = Chip(catalog.vocabulary.text(tag), text, "unchecked" if tag in unchecked else state)
        ranked.append((-confirmed.get(tag, 0), name.casefold(), chip))
    return [chip for *_, chip in sorted(ranked)[:_MOST_CHIPS]]


def remove_chip(session: Session, chip: Chip) -> None:
    """Take away what the chip shows, and leave the opposite decisions in the selection."""
    photos, is_rejection = np.array(session.selection), chip.state == "rejected"
    having = session.catalog.having("rejected" if is_rejection else "confirmed", chip.tag, photos)
    session.decide([(chip.tag, None, photos[having].tolist())])


def check_tags(session: Session) -> None:
    """Confirm, as seen, the tags that the selection was given in bulk."""
    catalog, photos = session.catalog, np.array(session.selection)
    tags = map(catalog.vocabulary.text, catalog.tally("unchecked", photos))
    having = {tag: photos[catalog.having("unchecked", tag, photos)].tolist() for tag in tags}
    session.decide([(tag, State.CONFIRMED, theirs) for tag, theirs in having.items()])


def copy_tags(session: Session) -> str:
    """Return the selection's tags as text. Its last “;” tells that any comma belongs to a name."""
    tags = session.catalog.tally("confirmed", np.array(session.selection))
    session.said(f"Copied {counted(len(tags), 'tag')}.")
    return format_tags(session.catalog.vocabulary.paths[tag] for tag in tags) + ";"


def paste_tags(session: Session, text: str) -> None:
    session.confirm_on_selection(split_tags(text, session.catalog))


def split_tags(text: str, catalog: Catalog) -> list[str]:
    """Read a typed or pasted list. Commas separate tags only where nothing says otherwise."""
    text = re.sub(r"[\r\n\t]", ";", text)
    if not re.search("[;|]", text) and not catalog.vocabulary.matching(text):
        text = text.replace(",", ";")
    return [*dict.fromkeys(map(format_tag, parse_tags(text)))]


def completions(text: str, catalog: Catalog) -> dict[str, str]:
    """Return what the typed text could become, each with the line that offers it."""
    cut = 0 if _containing(text, catalog) else max(map(text.rfind, ";,\n")) + 1
    earlier, choices = text[:cut].replace(",", ";"), {}
    for tag in _containing(text[cut:], catalog):
        path, count = catalog.vocabulary.paths[tag], catalog.decisions.counts[tag]
        choices[f"{earlier}{format_tags([path])};"] = f"{' › '.join(path)}  ({count:,})"
    if cut and not re.search("[;|\n]", text):
        choices[f"{text};"] = f"“{text.strip()}” as one tag"
    return choices


def _containing(typed: str, catalog: Catalog) -> list[int]:
    """Return the tags that hold this text: those that start with it first, then the commonest."""
    key, vocabulary = loose_key(typed.strip()), catalog.vocabulary
    found = [tag for tag, spellings in vocabulary.spellings.items() if key in spellings]
    counts = catalog.decisions.counts
    found.sort(key=lambda tag: (f"\n{key}" not in vocabulary.spellings[tag], -counts[tag]))
    return found[:MOST_COMPLETIONS] if key else []
