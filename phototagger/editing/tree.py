"""Rearranging the tag tree. Each function is one step to undo."""

from collections.abc import Iterable
from typing import Any

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import (
    Decision,
    Origin,
    Pair,
    State,
    TagPath,
    clean_path,
    name_key,
    parse_tag,
    tag_key,
)
from phototagger.core.wording import shown
from phototagger.editing.naming import follow_merge
from phototagger.snapshot.index import Index
from phototagger.store.journal import Edit
from phototagger.store.tables.tags import branch, find_child, load_decisions, load_tags, tag_paths


def rename(index: Index, tag: str, new: str) -> None:
    """Give a tag another path, with its children. If a tag has that path, the two merge."""
    vocabulary = index.catalog().vocabulary
    source, path = vocabulary.require(tag), parse_tag(new)
    old = vocabulary.paths[source]
    if len(path) > len(old) and tag_key(path[: len(old)]) == tag_key(old):
        raise PhototaggerError(f"“{shown(old)}” cannot be moved into itself.")
    verb = "Rename" if vocabulary.find(path) in (None, source) else "Merge"
    with index.store.editing(verb.lower(), f"{verb} “{shown(old)}” to “{shown(path)}”") as edit:
        _require(edit, source, old)
        _place(edit, source, edit.ensure_tag(path[:-1]) if path[:-1] else None, path[-1])
        for each in tag_paths(load_tags(edit.db)).values():
            clean_path(each)  # Refuses a move that makes a branch too deep.


def delete(index: Index, tag: str) -> None:
    """Delete a tag and its children, from the tree and from every photo."""
    vocabulary = index.catalog().vocabulary
    deleted = vocabulary.require(tag)
    with index.store.editing("delete", f"Delete “{shown(vocabulary.paths[deleted])}”") as edit:
        _require(edit, deleted, vocabulary.paths[deleted])
        tags = branch(edit.db, deleted)
        edit.set_decisions(dict.fromkeys(load_decisions(edit.db, tag_ids=tags)))
        for each in reversed(tags):
            edit.delete_tag(each)


def set_synonyms(index: Index, tag: str, synonyms: Iterable[str]) -> None:
    names = {name_key(path[0]): path[0] for name in synonyms if (path := clean_path([name]))}
    _change(index, tag, "synonyms", "Change the synonyms of", synonyms=tuple(names.values()))


def set_never_suggest(index: Index, tag: str, never: bool) -> None:
    verb = "Never suggest" if never else "Suggest again"
    _change(index, tag, "never-suggest", verb, never_suggest=never)


def set_heading(index: Index, tag: str, heading: bool) -> None:
    verb = "Make a heading of" if heading else "Make a keyword of"
    _change(index, tag, "heading", verb, heading=heading)


def set_judged_by(index: Index, tag: str, basis: str | None) -> None:
    verb = f"Use {basis} to judge" if basis else "Learn how to judge"
    _change(index, tag, "judged-by", verb, judged_by=basis)


def _change(index: Index, tag: str, action: str, verb: str, **values: Any) -> None:
    path = index.catalog().vocabulary.resolve(tag)
    with index.store.editing(action, f"{verb} “{shown(path)}”") as edit:
        changed = edit.ensure_tag(path)
        edit.set_tag(changed, load_tags(edit.db, [changed])[changed]._replace(**values))


def _require(edit: Edit, tag: int, path: TagPath) -> None:
    if not load_tags(edit.db, [tag]):
        raise PhototaggerError(f"There is no tag “{shown(path)}” any more.")


def _place(edit: Edit, tag: int, parent: int | None, name: str) -> None:
    namesake = find_child(edit.db, parent, name)
    if namesake in (None, tag):
        row = load_tags(edit.db, [tag])[tag]
        edit.set_tag(tag, row._replace(parent_id=parent, name=name))
    else:
        _merge(edit, tag, namesake)


def _merge(edit: Edit, source: int, target: int) -> None:
    rows = load_tags(edit.db)
    if source in branch(edit.db, target):
        # Merging upwards: step aside first, or a child of the same name would meet its own parent.
        edit.set_tag(source, rows[source]._replace(name=f"\0{source}"))
    for child, row in rows.items():
        if row.parent_id == source:
            _place(edit, child, target, row.name)

    moving, staying = (load_decisions(edit.db, tag_ids=[tag]) for tag in (source, target))
    merged: dict[Pair, Decision | None] = dict.fromkeys(moving)
    for (photo, _), decision in moving.items():
        merged[photo, target] = max(
            staying.get((photo, target), decision), decision, key=_precedence
        )
    edit.set_decisions(merged)
    follow_merge(edit, [photo for photo, _ in moving], source, target)

    kept = load_tags(edit.db, [target])[target]
    aliases = (*kept.synonyms, *rows[source].synonyms)
    edit.set_tag(target, kept._replace(synonyms=tuple(dict.fromkeys(aliases))))
    edit.delete_tag(source)


def _precedence(decision: Decision) -> tuple[bool, bool]:
    """Of two decisions, one that was seen stands, and then a confirmation."""
    return decision.origin != Origin.BULK, decision.state == State.CONFIRMED
