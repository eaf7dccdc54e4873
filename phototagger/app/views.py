"""What the window can show, and the sidebar's list of it."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from phototagger.core.tags import quote
from phototagger.core.wording import CTRL, shown
from phototagger.library import Catalog, Survey


class ViewKind(NamedTuple):
    title: str
    glyph: str = ""
    query: str | None = None
    when_empty: str = "There are no photos here."
    hint: str = ""


_KINDS = {
    "all": ViewKind(
        "All photos", "photos", "", "No photos were found. Add a folder that has some."
    ),
    "untagged": ViewKind("Untagged", "untagged", "is:untagged", "Every photo has a tag."),
    "unchecked": ViewKind(
        "Unchecked",
        "accept",
        "is:unchecked",
        "No tag accepted in bulk awaits a look.",
        "Accepted unseen. They are not learned from until you check them (C).",
    ),
    "missing": ViewKind(
        "Missing",
        "warning",
        "is:missing",
        "No photo is missing.",
        "Plug the drive in and rescan (F5), or relocate the folder.",
    ),
    "recent": ViewKind(
        "Recent",
        "recent",
        None,
        "Decisions will be listed here, where you can change them.",
        "Select one to change its decisions.",
    ),
    "doubtful": ViewKind("Doubtful tags", "doubtful", None, "The model doubts none of your tags."),
    "folder": ViewKind("{name}", "folder", "folder:{quoted}"),
    "tag": ViewKind(
        "{tag}",
        "tag",
        "tag:{quoted}",
        f"No photo has this tag yet. Review it ({CTRL}R) to find some.",
    ),
    "typed": ViewKind("{subject}", "", "{subject}", "No photo matches."),
    "similar": ViewKind("Like {name}", when_empty="There is no other photo."),
    "chunklet": ViewKind("Group {subject}", hint="Its typical photos, then those like them"),
    "waiting": ViewKind("To review", "review"),
    "review": ViewKind("Which are “{tag}”?"),
    "outings": ViewKind("Outings to name", "outings"),
    "stretches": ViewKind("Which outings are “{tag}”?"),
    "people": ViewKind("People", "people"),
    "faces": ViewKind("Photos of {subject}", hint="Esc goes back to People"),
    "model": ViewKind("Model", "model"),
    "heading": ViewKind("{subject}"),
}


class View(NamedTuple):
    id: str
    subject: str = ""
    """A path, a tag in its written form, a group's number and name, or what was typed."""

    @property
    def kind(self) -> ViewKind:
        return _KINDS[self.id]

    @property
    def title(self) -> str:
        tag = shown(self.subject) if self.id in ("tag", "review", "stretches") else ""
        name = Path(self.subject).name or self.subject
        return self.kind.title.format(subject=self.subject, name=name, tag=tag)

    @property
    def query(self) -> str | None:
        pattern = self.kind.query
        return pattern and pattern.format(subject=self.subject, quoted=quote(self.subject))

    @property
    def is_search(self) -> bool:
        return self.id in ("typed", "similar")


class SidebarLine(NamedTuple):
    parent: View | None
    text: str
    glyph: str
    photos: int | None = None
    path: str = ""
    """A tag's, as it is shown."""


ALL, WAITING, OUTINGS = View("all"), View("waiting"), View("outings")
MODEL, PEOPLE = View("model"), View("people")
SEARCHES, FOLDERS, TAGS = (View("heading", title) for title in ("SEARCHES", "FOLDERS", "TAGS"))


def sidebar_lines(catalog: Catalog, survey: Survey | None) -> dict[View, SidebarLine]:
    """Return the lines in order, parents before their children."""
    photos, decisions, vocabulary = catalog.photos, catalog.decisions, catalog.vocabulary
    counts = {
        ALL: len(photos),
        View("untagged"): len(photos) - int(decisions.tagged.sum()),
        WAITING: (survey and sum(survey.waiting().values())) or None,
        OUTINGS: None,
        PEOPLE: None,
        View("unchecked"): int(decisions.with_unchecked.sum()),
        View("missing"): len(photos.missing),
        **dict.fromkeys(map(View, ["recent", "doubtful", "model"])),
    }
    lines = {
        view: SidebarLine(None, view.title, view.kind.glyph, count)
        for view, count in counts.items()
        if count or view.id not in ("unchecked", "missing")
    }
    if searches := catalog.settings.searches:
        lines[SEARCHES] = SidebarLine(None, SEARCHES.title, "")
        lines |= {
            View("typed", q): SidebarLine(None, name, "search") for name, q in searches.items()
        }
    lines[FOLDERS] = SidebarLine(None, FOLDERS.title, "")
    for root in catalog.roots:
        lines |= _folders(str(root.path), photos.folders)
    lines[TAGS] = SidebarLine(None, TAGS.title, "")
    for tag in catalog.own_tags():
        row, glyph = vocabulary.rows[tag], "tag" if vocabulary.learnable[tag] else "never"
        parent = View("tag", vocabulary.text(row.parent_id)) if row.parent_id else None
        path = shown(vocabulary.paths[tag])
        line = SidebarLine(parent, row.name, glyph, int(decisions.counts[tag]), path)
        lines[View("tag", vocabulary.text(tag))] = line
    return lines


def _folders(root: str, sizes: Mapping[str, int]) -> Iterator[tuple[View, SidebarLine]]:
    top, counts = root.rstrip(os.sep), Counter[str]()
    for folder, size in sizes.items():
        counts[top] += size * (folder + os.sep).startswith(top + os.sep)
        while folder.startswith(top + os.sep):
            counts[folder] += size
            folder = folder.rpartition(os.sep)[0]
    view = View("folder", root)
    yield view, SidebarLine(None, view.title, "folder", counts.pop(top, 0))
    for folder in sorted(counts, key=str.casefold):
        above, _, name = folder.rpartition(os.sep)
        parent = view if above == top else View("folder", above)
        yield View("folder", folder), SidebarLine(parent, name, "folder", counts[folder])
