"""What a catalogue adds to the library. What was decided here stands, and nothing is taken away."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress
from phototagger.core.records import Failure
from phototagger.core.tags import Origin, State, TagPath, clean_path, name_key, tag_key
from phototagger.importing.keywords.pieces import explain
from phototagger.media.catalogues.manager import ForeignPhoto
from phototagger.media.fields.words import clean_text, is_boilerplate
from phototagger.media.keyword_lists import ListedTag
from phototagger.media.keywords import is_machine_made
from phototagger.store import standing
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit
from phototagger.store.tables.details import load_values
from phototagger.store.tables.tags import TagRow, decision_arrays, load_tags, tag_paths

_A_BATCH = 20_000


def usable_tags(
    stored: Mapping[Hashable, ListedTag], catalogue: Path
) -> tuple[dict[Hashable, ListedTag], list[Failure]]:
    """Return the user's own tags with their names cleaned, and those that cannot be tags here."""
    tags, refused = {}, []
    for key, tag in stored.items():
        try:
            path = clean_path(tag.path)
            synonyms = tuple(name for each in tag.synonyms for name in clean_path([each]))
        except PhototaggerError as error:
            refused.append(Failure(catalogue, f"“{'|'.join(tag.path)[:60]}…”: {error}"))
            continue
        if path and not is_machine_made(path):
            tags[key] = ListedTag(path, synonyms, tag.heading)
    return tags, refused


class Merge:
    """Works the changes out, so that they can be counted without being made.

    `photos` has what the catalogue says of each of ours. An id that we lack is a photo to come.
    """

    def __init__(
        self,
        db: Transaction,
        tags: Mapping[Hashable, ListedTag],
        photos: Mapping[int, list[ForeignPhoto]],
        action: str,
    ) -> None:
        self.kept = 0
        self._pieces: set[TagPath] = set()
        self._rows, self._history = load_tags(db), standing.tree_history(db)
        self._paths = tag_paths(self._rows)
        self._ids = {tag_key(path): tag for tag, path in self._paths.items()}
        self.pairs = self._pairs(db, tags, photos)
        self.terms = self._terms(tags.values())
        self.details = self._details(db, photos, action)

    @property
    def new_tags(self) -> int:
        keys = {tag_key(term.path) for term in self.terms}
        return len({key[: n + 1] for key in keys for n in range(len(key))} - self._ids.keys())

    def apply(self, edit: Edit, progress: Progress) -> None:
        for term in self.terms:
            tag = edit.ensure_tag(term.path)
            if term.synonyms or term.heading:
                row = load_tags(edit.db, [tag])[tag]
                heading = row.heading or term.heading
                edit.set_tag(
                    tag, row._replace(synonyms=row.synonyms + term.synonyms, heading=heading)
                )
        for start in range(0, len(self.pairs), _A_BATCH):
            progress("Tagging", start, len(self.pairs))
            batch = self.pairs[start : start + _A_BATCH]
            pairs = [(photo, edit.ensure_tag(path)) for photo, path in batch]
            edit.decide(pairs, State.CONFIRMED, Origin.TABLE)
        for name, values in self.details.items():
            edit.set_details(name, values)

    def _now(self, path: TagPath) -> TagPath:
        """Return the path of a tag that has since been renamed or moved here."""
        if (key := tag_key(path)) in self._ids:
            return path
        renamed = self._history.paths.get(key, set()) & self._rows.keys()
        if renamed or len(path) == 1:
            return self._paths[max(renamed)] if renamed else path
        return (*self._now(path[:-1]), path[-1])

    def _pairs(
        self,
        db: Transaction,
        tags: Mapping[Hashable, ListedTag],
        photos: Mapping[int, list[ForeignPhoto]],
    ) -> list[tuple[int, TagPath]]:
        known_as, paths, keys = {}, {}, {}
        for theirs, tag in tags.items():
            paths[theirs] = self._now(tag.path)
            keys[theirs] = key = tag_key(paths[theirs])
            earlier = self._history.paths.get(tag_key(tag.path), set())
            known_as[theirs] = earlier | {self._ids.get(key, 0)}
        decided: dict[int, dict[int, bool]] = defaultdict(dict)
        for photo, ours, code in zip(*(a.tolist() for a in decision_arrays(db, None)), strict=True):
            decided[photo][ours] = code > 0
        edited, pairs = standing.edited_pairs(db), []
        for photo, listed in photos.items():
            is_confirmed, new = decided.get(photo, {}), []
            stated = dict.fromkeys(key for each in listed for key in each.tags if key in tags)
            for theirs in stated:
                if any(map(is_confirmed.get, known_as[theirs])):
                    continue
                if any(
                    ours in is_confirmed or (photo, ours) in edited for ours in known_as[theirs]
                ):
                    self.kept += 1
                else:
                    new.append(theirs)
            # The program may have read one of our tags from the file, and cut it at a comma.
            others = new and is_confirmed.keys() - {o for each in stated for o in known_as[each]}
            if others:
                held, fresh = ({keys[each] for each in some} for some in (stated, new))
                pieces = fresh & explain(held, fresh, map(self._paths.__getitem__, others)).keys()
                self._pieces.update(key[: n + 1] for key in pieces for n in range(len(key)))
                new = [each for each in new if keys[each] not in pieces]
            pairs += [(photo, paths[each]) for each in new]
        return pairs

    def _terms(self, tags: Iterable[ListedTag]) -> list[ListedTag]:
        """Return the tags to make, and those that gain something, with only what they gain."""
        used, terms = {path for _, path in self.pairs}, dict[TagPath, ListedTag]()
        for tag in tags:
            key = tag_key(path := self._now(tag.path))
            ours = self._ids.get(key)
            # A branch that was deleted or merged here comes back only for a photo that needs it.
            was_deleted = any(
                key[:n] in self._history.paths and key[:n] not in self._ids
                for n in range(1, len(key) + 1)
            )
            if was_deleted and path not in used:
                continue
            had: list[TagRow] = (
                [self._rows[ours], *self._history.rows.get(ours, ())] if ours else []
            )
            same = terms.get(key, ListedTag(path))
            names = {name_key(name): name for name in same.synonyms + tag.synonyms}
            known = {key[-1], *(name_key(name) for row in had for name in row.synonyms)}
            synonyms = tuple(name for spelling, name in names.items() if spelling not in known)
            heading = (same.heading or tag.heading) and not any(row.heading for row in had)
            if synonyms or heading or not (ours or (key in self._pieces and path not in used)):
                terms[key] = ListedTag(same.path, synonyms, heading)
        return [*terms.values()]

    def _details(
        self, db: Transaction, photos: Mapping[int, list[ForeignPhoto]], action: str
    ) -> dict[str, dict[int, str]]:
        shown = load_values(db, photos, ["rating", "caption", "title"])
        wanted: dict[str, dict[int, str]] = {"rating": {}, "caption": {}}
        edited = {name: standing.edited_details(db, name, action) for name in wanted}
        for photo, listed in photos.items():
            # The original speaks before its virtual copies, and the better of a RAW and its JPEG.
            listed = sorted(listed, key=lambda each: (each.secondary, -each.rating))
            rating, caption, title = shown.get(photo, (None, None, None))
            stars = next((str(each.rating) for each in listed if each.rating), "")
            text = _first_text(each.caption for each in listed)
            if not (text or caption) and (text := _first_text(e.title for e in listed)) == title:
                text = ""
            for name, theirs, ours in ("rating", stars, rating), ("caption", text, caption):
                if theirs and theirs != ours:
                    if photo in edited[name]:
                        self.kept += 1
                    else:
                        wanted[name][photo] = theirs
        return wanted


def _first_text(texts: Iterable[str]) -> str:
    cleaned = map(clean_text, filter(None, texts))
    return next((text for text in cleaned if text and not is_boilerplate(text)), "")
