"""Typing a person's name."""

import re
from contextlib import suppress

from phototagger.app.session import Session
from phototagger.app.tagging import MOST_COMPLETIONS, Offer
from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import format_tag, loose_key, parse_tag
from phototagger.core.wording import shown


class KnownPeople:
    def __init__(self, session: Session) -> None:
        self.tags: set[str] = set()
        """Those that some face carries."""
        self._session, self._queue = session, session.new_queue()
        self.load()  # This also loads the faces, before the first click needs them.

    def load(self) -> None:
        def work(_: object) -> set[str]:
            return {each.person for each in self._session.library.people() if each.person}

        if self._session.catalog.settings.faces:
            self._queue.submit(work, self.tags.update, failed=lambda _: None, key="people")

    def completions(self, text: str) -> list[Offer]:
        """Offer people whose names begin so, then a new one, then other tags that may be names."""
        catalog, key = self._session.catalog, loose_key(text.strip())
        vocabulary, counts = catalog.vocabulary, catalog.decisions.counts
        known = {*filter(None, (vocabulary.find(parse_tag(each)) for each in self.tags))}
        headings = {vocabulary.rows[tag].parent_id for tag in known} - {None}
        parents = {row.parent_id for row in vocabulary.rows.values()}
        begins, named = re.compile(rf"(?<!\w){re.escape(key)}").search, vocabulary.matching(text)
        found = [t for t, its in vocabulary.spellings.items() if key in its and t not in parents]
        found.sort(key=lambda tag: (tag not in named, -counts[tag]))
        likely, others = list[Offer](), list[Offer]()
        for tag in found if key else ():
            row, written = vocabulary.rows[tag], vocabulary.text(tag)
            offer = Offer(written, f"{shown(written)}  ({counts[tag]:,})")
            is_person = tag in known or row.parent_id in headings
            if tag in named or (is_person and begins(vocabulary.spellings[tag])):
                likely.append(offer)
            elif is_person or not row.name.islower():
                others.append(offer)
        likely = likely[:MOST_COMPLETIONS]
        with suppress(PhototaggerError):  # Entering it will say what is wrong with it.
            if (person := read_person(text)) and not vocabulary.meant_by(person):
                likely.append(Offer(text, f"New person “{shown(person)}”"))
        return likely + others[: max(MOST_COMPLETIONS - len(likely), 0)]


def read_person(text: str) -> str:
    """Return one tag in its written form. A comma is part of the name, as in "Curie, Marie"."""
    return format_tag(parse_tag(re.sub("[>›]", "|", text))) if text.strip() else ""


def short_name(person: str) -> str:
    return parse_tag(person)[-1]
