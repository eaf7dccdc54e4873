"""One source of a photo's keywords, as another program found it and as it left it."""

from collections.abc import Iterable, Mapping, Sequence

from phototagger.core.files import GONE, KeywordSource, SourceKind
from phototagger.core.tags import TagPath, tag_key
from phototagger.importing.worker import stamp
from phototagger.store.database import Transaction
from phototagger.store.tables.exchange import (
    Exchange,
    OwnWrite,
    Since,
    SourceId,
    load_exchanges,
    save_exchanges,
)
from phototagger.store.tables.files import load_files
from phototagger.store.tables.keywords import Readings, load_sources, save_readings


def keys_of(tags: Iterable[TagPath]) -> set[TagPath]:
    return set(map(tag_key, tags))


class Save:
    """`last` and `reading` are in the source's own words, `was` and `now` in the library's."""

    def __init__(
        self,
        place: SourceId,
        last: KeywordSource | None,
        reading: KeywordSource,
        exchange: Exchange,
    ) -> None:
        self.file, self.kind = place
        self.is_new = last is None
        self.last = last or GONE
        if reading.problem or reading is GONE:
            reading = reading._replace(keywords=self.last.keywords, details=self.last.details)
        is_takeout = self.kind == SourceKind.TAKEOUT
        self.people = keys_of(reading.keywords if is_takeout else reading.people)
        self.reading = reading._replace(people=())
        self.keywords = {tag_key(tag): tag for tag in reading.keywords}
        self.is_retagged = self.keywords.keys() != keys_of(self.last.keywords)
        self.is_rewritten = stamp(self.last) != stamp(reading)
        """Else whatever differs is what an older release did not read."""
        self.was, self.stored_exchange = exchange.meaning(self.last), exchange
        if self.is_retagged:
            aliases = {key: tags for key, tags in exchange.aliases.items() if key in self.keywords}
            exchange = exchange._replace(aliases=aliases)
        self.exchange = exchange

    @property
    def now(self) -> KeywordSource:
        return self.exchange.meaning(self.reading)

    @property
    def open(self) -> list[OwnWrite]:
        """Our writes since another program last changed the keywords, which it may not know."""
        return [write for write in self.exchange.writes if write.since < Since.RETAGGED]

    @property
    def is_mangled(self) -> bool:
        """Whether a program has just put pieces in place of names that the source had whole."""
        pieces = (self.keywords.keys() & self.exchange.aliases.keys()) - self.people
        return not self.is_new and bool(pieces - keys_of(self.last.keywords))

    def met(self, beside: bool) -> list[TagPath]:
        """Return the tags that a program may have read here, before saving this or another."""
        removed = [tag for write in self.open for tag in write.removed]
        return [*self.was.keywords, *removed, *(self.now.keywords if beside else ())]

    def add_aliases(self, more: Mapping[TagPath, Sequence[TagPath]]) -> None:
        self.exchange = self.exchange._replace(aliases={**self.exchange.aliases, **more})

    def concluded(self, is_written: bool) -> Exchange:
        """Return the exchange with this save in it, given whether we ever wrote the photo's files.

        A new time alone is no save.
        """
        last, now = self.last, self.reading
        if self.is_new and is_written:
            return self.exchange.after_save(Since.RETAGGED)
        if now.problem or not (now.was_there and last.mtime_ns and self.is_rewritten):
            return self.exchange
        if self.is_retagged:
            return self.exchange.after_save(Since.RETAGGED)
        is_saved = (last.size, last.details) != (now.size, now.details)
        return self.exchange.after_save(Since.SAVED if is_saved else Since.NOTHING)


def load_saves(
    db: Transaction, photo_ids: Iterable[int], readings: Readings
) -> dict[int, list[Save]]:
    """Return all the sources of each photo that has a new or changed one."""
    owners = {file.id: file.photo_id for file in load_files(db, photo_ids)}
    exchanges = load_exchanges(db, owners)
    saves: dict[int, list[Save]] = {photo: [] for photo in owners.values()}
    for file, stored in load_sources(db, owners).items():
        for kind, reading in {**stored, **readings.get(file, {})}.items():
            exchange = exchanges.get((file, kind), Exchange())
            saves[owners[file]].append(Save((file, kind), stored.get(kind), reading, exchange))
    return {
        photo: its
        for photo, its in saves.items()
        if any(save.is_new or save.last != save.reading for save in its)
    }


def store_saves(db: Transaction, saves: Mapping[int, list[Save]]) -> None:
    readings: dict[int, dict[SourceKind, KeywordSource]] = {}
    exchanges = {}
    for its in saves.values():
        is_written = any(save.exchange.writes for save in its)
        for save in its:
            readings.setdefault(save.file, {})[save.kind] = save.reading
            if (exchange := save.concluded(is_written)) != save.stored_exchange:
                exchanges[save.file, save.kind] = exchange
    save_readings(db, readings)
    save_exchanges(db, exchanges)
