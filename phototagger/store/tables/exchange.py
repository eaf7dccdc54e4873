"""What has passed between this library and other programs through each source of keywords."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects.sqlite import insert

from phototagger.core.files import KeywordSource, SourceKind
from phototagger.core.tags import TagPath, tag_key
from phototagger.store.database import Transaction, among
from phototagger.store.schema import cut_names, keyword_sources

SourceId = tuple[int, SourceKind]
"""A file's id, and one of the places that hold its keywords."""


class Since(IntEnum):
    """The most that other programs have done to a source since we wrote to it."""

    NOTHING = 0
    SAVED = 1
    """They left its keywords as they were, perhaps without reading them."""
    RETAGGED = 2


class OwnWrite(NamedTuple):
    """What one of our writes changed in a source."""

    added: Sequence[TagPath]
    removed: Sequence[TagPath]
    novel: Sequence[TagPath]
    """The added tags that a program can only have from this write."""
    replaced: Mapping[str, str]
    """The rating or caption that it overwrote."""
    since: Since = Since.NOTHING


class Exchange(NamedTuple):
    writes: tuple[OwnWrite, ...] = ()
    """Oldest first."""
    aliases: Mapping[TagPath, Sequence[TagPath]] = {}
    """By its key, the tags that a keyword stands for. A mere fragment of one stands for none."""
    is_partial: bool = False
    """Whether an older release may have made writes that are not listed."""
    is_retagged: bool = False
    """Whether another program has changed its keywords since it was first read."""

    def meaning(self, source: KeywordSource) -> KeywordSource:
        """Return a reading with the library's tags in place of the other program's forms."""
        if not self.aliases:
            return source
        tags = (tag for each in source.keywords for tag in self.aliases.get(tag_key(each), [each]))
        return source._replace(keywords=[*dict.fromkeys(tags)])

    def after_write(
        self, was: KeywordSource, now: KeywordSource, known: Collection[TagPath]
    ) -> "Exchange":
        """Add a write of ours. `known` has the keys of what programs may know from elsewhere."""
        before, after = ({tag_key(tag): tag for tag in each.keywords} for each in (was, now))
        added = [tag for key, tag in after.items() if key not in before]
        removed = [tag for key, tag in before.items() if key not in after]
        novel = [tag for tag in added if tag_key(tag) not in known]
        old = {name: was.details.get(name, "") for name in now.details}
        replaced = {name: value for name, value in old.items() if value != now.details[name]}
        write = [OwnWrite(added, removed, novel, replaced)] if added or removed or replaced else []
        aliases = {key: tags for key, tags in self.aliases.items() if key not in after}
        return self._replace(writes=(*self.writes, *write), aliases=aliases)

    def after_save(self, since: Since) -> "Exchange":
        """Note that another program saved the source."""
        writes = tuple(write._replace(since=max(write.since, since)) for write in self.writes)
        if since == Since.RETAGGED:
            return Exchange(writes, self.aliases, is_retagged=True)
        return self._replace(writes=writes)


def load_exchanges(db: Transaction, file_ids: Iterable[int]) -> dict[SourceId, Exchange]:
    """Return those of these files' sources through which anything has passed."""
    columns = keyword_sources.c["file_id", "kind", "retagged", "exchange"]
    rows = db.execute(select(*columns).where(among(columns[0], file_ids), columns[3].is_not(None)))
    return {(file, SourceKind(kind)): _decoded(flag, **its) for file, kind, flag, its in rows}


def save_exchanges(db: Transaction, exchanges: Mapping[SourceId, Exchange]) -> None:
    """The sources must be stored already."""
    rows = [
        {"file": file, "its_kind": kind, "retagged": its.is_retagged, "exchange": _encoded(its)}
        for (file, kind), its in exchanges.items()
    ]
    if rows:
        file, kind = keyword_sources.primary_key
        same = file == bindparam("file"), kind == bindparam("its_kind")
        db.execute(update(keyword_sources).where(*same), rows)


def _encoded(exchange: Exchange) -> dict[str, Any]:
    writes, aliases, is_partial, _ = exchange
    return {"writes": writes, "aliases": [*aliases.items()], "is_partial": is_partial}


def _decoded(
    is_retagged: bool,
    writes: Sequence[Any] = (),
    aliases: Sequence[Any] = (),
    is_partial: bool = False,
) -> Exchange:
    def paths(stored: Iterable[Iterable[str]]) -> list[TagPath]:
        return [*map(tuple, stored)]

    return Exchange(
        tuple(OwnWrite(paths(a), paths(r), paths(n), old, Since(s)) for a, r, n, old, s in writes),
        {tuple(key): paths(tags) for key, tags in aliases},
        is_partial,
        is_retagged,
    )


def note_cut_names(db: Transaction, found: Iterable[tuple[TagPath, int]]) -> None:
    """Remember what other programs left of these tags' names, by its key."""
    if rows := [{"key": "|".join(key), "tag_id": tag} for key, tag in found]:
        db.execute(insert(cut_names).on_conflict_do_nothing(), rows)


def tags_cut_to(db: Transaction, keys: Iterable[TagPath]) -> dict[TagPath, int]:
    """Return a tag that was cut to each of these keys, where one was."""
    by_text = {"|".join(key): key for key in keys}
    rows = db.execute(select(cut_names).where(among(cut_names.c.key, by_text)))
    return {by_text[row.key]: row.tag_id for row in rows}
