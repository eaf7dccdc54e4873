"""The tag tree at one moment."""

from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.core.arrays import Ints, Mask
from phototagger.core.errors import PhototaggerError
from phototagger.core.locations import bundled
from phototagger.core.tags import TagPath, format_tag, loose_key, name_key, parse_tag, tag_key
from phototagger.store.tables.tags import TagRow, tag_paths


class Vocabulary:
    """Tags by id. Arrays over tags have `size` entries, and are indexed by id."""

    def __init__(self, rows: dict[int, TagRow]) -> None:
        self.rows = rows
        self.paths = tag_paths(rows)
        self._texts = {tag: format_tag(path) for tag, path in self.paths.items()}
        self.size = max(rows, default=0) + 1

    def text(self, tag: int) -> str:
        return self._texts[tag]

    def extends(self, other: "Vocabulary") -> bool:
        """Tell whether this only adds tags to another, and leaves that one's in their branches."""
        theirs = list(other.rows)
        is_kept = other.rows.items() <= self.rows.items()
        return is_kept and np.array_equal(self.branch[theirs], other.branch[theirs])

    def resolve(self, text: str) -> TagPath:
        """Return the tag that someone means by this text, which may be a new one.

        A bare name or synonym means the one tag that has it, at whatever depth.
        """
        path = parse_tag(text)
        if tag := self.find(path):
            return self.paths[tag]
        bearers = self._by_name.get(name_key(path[0]), []) if len(path) == 1 else []
        return self.paths[bearers[0]] if len(bearers) == 1 else path

    def find(self, path: TagPath) -> int | None:
        return self._by_path.get(tag_key(path))

    def meant_by(self, text: str) -> int | None:
        return self.find(self.resolve(text))

    def require(self, text: str) -> int:
        if tag := self.meant_by(text):
            return tag
        raise PhototaggerError(f"There is no tag “{text}”.")

    def row_of(self, text: str) -> TagRow:
        return self.rows[self.require(text)]

    def matching(self, text: str) -> list[int]:
        """Return the tags that a search term names: by path, name or synonym, accents aside."""
        return self._by_spelling.get(loose_key(text.strip()), [])

    @cached_property
    def lineage(self) -> csr_array:
        """Tags × tags: each row marks the tag itself and its ancestors."""
        links = []
        for tag in self.rows:
            ancestor: int | None = tag
            while ancestor:
                links.append((tag, ancestor))
                ancestor = self.rows[ancestor].parent_id
        rows, columns = np.array(links, np.int32).reshape(-1, 2).T
        return csr_array((np.ones(len(links), bool), (rows, columns)), (self.size, self.size))

    @cached_property
    def learnable(self) -> Mask:
        """The tags outside every branch that is marked "never suggest"."""
        exists, barred = np.zeros((2, self.size), bool)
        exists[list(self.rows)] = True
        barred[[tag for tag, row in self.rows.items() if row.never_suggest]] = True
        allowed: Mask = exists & ~(self.lineage @ barred)
        return allowed

    @cached_property
    def branch(self) -> Ints:
        """The head of each tag's branch: the nearest marked heading, else its top level.

        Tags with neither parent nor child make one branch together, 0.
        """
        heads = np.zeros(self.size, int)
        parents = {row.parent_id for row in self.rows.values()}
        for tag in self.alphabetical:
            row = self.rows[tag]
            is_head = tag in parents and (row.heading or not row.parent_id)
            heads[tag] = tag if is_head else heads[row.parent_id or 0]
        return heads

    @cached_property
    def in_branch(self) -> csr_array:
        """Tags × heads: each row marks the tag's own branch."""
        places = np.arange(self.size), self.branch
        return csr_array((np.ones(self.size, bool), places), (self.size, self.size))

    @cached_property
    def judged_by(self) -> list[str | None]:
        """The evidence that the user chose for each tag, or for the nearest above it."""
        chosen: list[str | None] = [None] * self.size
        for tag in self.alphabetical:
            chosen[tag] = self.rows[tag].judged_by or chosen[self.rows[tag].parent_id or 0]
        return chosen

    @cached_property
    def offered_names(self) -> list[str]:
        """The name that is read for each tag's meaning: "" for one that is never offered."""
        rows, learnable = self.rows, enumerate(self.learnable)
        return [rows[tag].name if can and not rows[tag].heading else "" for tag, can in learnable]

    @cached_property
    def wordings(self) -> list[tuple[str, ...]]:
        """Each offered name with its synonyms. A parent's name would only blur its meaning."""
        names = enumerate(self.offered_names)
        return [(name, *self.rows[tag].synonyms) if name else () for tag, name in names]

    @cached_property
    def alphabetical(self) -> list[int]:
        """Every tag, each before its children."""
        return sorted(
            self.paths, key=lambda tag: [(loose_key(name), name) for name in self.paths[tag]]
        )

    @cached_property
    def spellings(self) -> dict[int, str]:
        """Each tag's path, name and synonyms, as typing compares them, each after a line break."""
        return {
            tag: loose_key("\n".join(["", self.text(tag), row.name, *row.synonyms]))
            for tag, row in self.rows.items()
        }

    @cached_property
    def _by_path(self) -> dict[TagPath, int]:
        return {tag_key(path): tag for tag, path in self.paths.items()}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for tag, row in self.rows.items():
            for key in {name_key(name) for name in (row.name, *row.synonyms)}:
                found.setdefault(key, []).append(tag)
        return found

    @cached_property
    def _by_spelling(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for tag, spellings in self.spellings.items():
            for key in set(spellings.split("\n")[1:]):
                found.setdefault(key, []).append(tag)
        return found


@cache
def starter_subjects() -> tuple[str, ...]:
    lines = bundled("resources", "starter_vocabulary.txt").read_text("utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))
