"""Everything that a menu or a key can do, by id, with the condition that enables it."""

import sys
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import NamedTuple

from phototagger.app import commands, tagging
from phototagger.app.app import App
from phototagger.app.views import OUTINGS, PEOPLE, WAITING, View
from phototagger.library import Library

Condition = Callable[[App], object]


class Action(NamedTuple):
    id: str
    caption: str
    keys: str = ""
    """Alternatives, with spaces between them."""
    when: Condition = lambda app: True
    run: Callable[[App], object] | None = None
    """None if it only concerns widgets, and so is in `gui.menus`."""
    checked: Condition | None = None


def _has_photos(app: App) -> bool:
    return bool(app.catalog.photos)


def _browsing(app: App) -> bool:
    return app.browser.page == "photos"


def _has_cells(app: App) -> bool:
    return app.browser.page in ("photos", "review")


def _selected(app: App) -> bool:
    return _browsing(app) and bool(app.selection)


def _listed(app: App) -> bool:
    return _browsing(app) and bool(app.selection or len(app.browser.listing.ids))


def _may_compare(app: App) -> bool:
    return _selected(app) or app.browser.page == "compare"


def _on_folder(app: App) -> bool:
    return app.browser.view.id == "folder"


def _on_tag(app: App) -> bool:
    return bool(app.tag)


def _has_faces(app: App) -> bool:
    return _selected(app) and app.face_scan.is_on


def _decide(accept: bool, position: int | None = None) -> Callable[[App], None]:
    return lambda app: app.suggested.decide(accept, position)


def _highlight(by: int) -> Callable[[App], None]:
    return lambda app: app.suggested.move_highlight(by)


def _judge_by(basis: str | None) -> Action:
    run, checked = partial(commands.judge_by, basis), partial(commands.is_judged_by, basis)
    caption = basis.capitalize() if basis else "What explains it best"

    def is_possible(app: App) -> bool:
        return _on_tag(app) and (basis != "faces" or app.face_scan.is_on)

    return Action(f"judge-by-{basis or 'auto'}", caption, "", is_possible, run, checked)


def _rate(stars: int) -> Action:
    caption = "★" * stars or "None"
    return Action(f"rate-{stars}", caption, str(stars), _selected, lambda app: app.rate(stars))


def _saved_as(app: App) -> list[str]:
    view, saved = app.browser.view, app.catalog.settings.searches
    return [name for name, query in saved.items() if View("typed", query) == view]


def _forget_search(app: App) -> None:
    app.edit(partial(app.library.save_search, _saved_as(app)[0], None))


SUBMENUS = {
    "judged-by": [*map(_judge_by, [None, *Library.bases()])],
    "rating": [*map(_rate, range(6))],
}
SEARCH_ACTIONS = [
    Action("forget-search", "Forget this saved search", "", _saved_as, _forget_search)
]
FOLDER_ACTIONS = [
    Action("tag-by-folder", "Tag with folder names", "", _on_folder, commands.tag_by_folder),
    Action("relocate", "Relocate folder…", "", _on_folder, commands.relocate_folder),
    Action("forget", "Remove folder from library…", "", _on_folder, commands.forget_folder),
]
TAG_ACTIONS = [
    Action("review", "Review this tag", "Ctrl+Shift+R", _on_tag, lambda a: a.review.start(a.tag)),
    Action("rename", "Rename or move…", "F2", _on_tag, commands.rename_tag),
    Action("merge", "Merge into…", "", _on_tag, commands.merge_tag),
    Action("synonyms", "Synonyms…", "", _on_tag, commands.edit_synonyms),
    Action("judged-by", "Judged by", "", _on_tag),
    Action("heading", "Heading", "", _on_tag, commands.toggle_heading, commands.is_heading),
    Action(
        "never-suggest",
        "Never suggest",
        "",
        _on_tag,
        commands.toggle_never_suggest,
        commands.is_never_suggested,
    ),
    Action("delete", "Delete tag", "", _on_tag, commands.delete_tag),
]
PHOTO_ACTIONS = [
    Action(
        "like", "More like this", "M", _selected, lambda a: a.browser.show_similar(a.selection[0])
    ),
    Action("compare", "Compare its neighbours", "V", _may_compare, lambda a: a.browser.compare()),
    Action("same-shot", "Select near-duplicates", "D", _selected, commands.select_same_shot),
    Action("same-outing", "Select this outing", "O", _selected, commands.select_same_outing),
    Action("rating", "Rating", "", _selected),
    Action("caption", "Edit the caption", "Shift+T", _selected),
    Action("copy", "Copy tags", "Ctrl+C", _selected),
    Action("paste", "Paste tags", "Ctrl+V", _selected),
    Action("check-tags", "Mark tags as checked", "C", _selected, tagging.check_tags),
]
FACE_ACTIONS = [
    Action("name-face", "Name a face", "P", _has_faces),
    Action("draw-face", "Draw a missed face", "Shift+P", _has_faces),
]
FILE_ACTIONS = [
    Action("export", "Export…", "Ctrl+Shift+E", _listed),
    Action("copy-files", "Copy files", "Ctrl+Shift+C", _selected),
    Action("copy-paths", "Copy paths", "", _selected),
    Action("open", "Open in the default program", "", _selected),
    Action("edit", "Open in the editor", "Ctrl+E", _selected),
    Action("reveal", "Show in file manager", "", _selected),
]
# None separates groups.
MENUS: dict[str, list[Action | None]] = {
    "&File": [
        Action("add-folder", "Add folder", "Ctrl+O", run=commands.add_folder),
        Action(
            "add-tagged",
            "Add folder, with its subfolders as tags…",
            run=partial(commands.add_folder, folder_tags=True),
        ),
        Action(
            "import-catalogue", "Import from another program…", run=lambda a: a.catalogues.open()
        ),
        Action("rescan", "Rescan", "F5", lambda a: a.catalog.roots, lambda a: a.jobs.rescan()),
        Action(
            "pause",
            "Pause the import",
            when=lambda a: a.jobs.imports.waiting,
            run=lambda a: a.jobs.imports.pause(not a.jobs.imports.is_paused),
            checked=lambda a: a.jobs.imports.is_paused,
        ),
        Action(
            "gentle",
            "Import gently",
            run=lambda a: a.choose("gentle", not a.catalog.settings.gentle),
            checked=lambda a: a.catalog.settings.gentle,
        ),
        *FOLDER_ACTIONS,
        None,
        Action("write", "Write tags to files", "Ctrl+S", _has_photos),
        Action("problems", "Files with problems…"),
        Action("import-table", "Import a table of tags…", "", _has_photos, commands.import_table),
        Action("export-table", "Export a table of tags…", "", _has_photos, commands.export_table),
        Action("import-keywords", "Import a keyword list…", run=commands.import_keywords),
        Action("export-keywords", "Export a keyword list…", run=commands.export_keywords),
        None,
        Action("check", "Check the library", "", _has_photos, lambda a: a.jobs.check()),
        Action("back-up", "Back up the library…", "", _has_photos, commands.back_up),
        Action("new-library", "New library…", run=commands.new_library),
        Action("open-library", "Open library…", "Ctrl+Shift+O", run=commands.open_library),
        None,
        Action("quit", "Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        Action("undo", "Undo", "Ctrl+Z", lambda a: a.catalog.undo or a.edits.pending, App.undo),
        Action("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda a: a.catalog.redo, App.redo),
        None,
        Action("select-all", "Select all", "Ctrl+A", _browsing),
        Action("search", "Search", "Ctrl+F", _has_photos),
        *SEARCH_ACTIONS,
        None,
        Action("settings", "Settings…", "Ctrl+,"),
    ],
    "&Photo": [
        Action("type", "Add a tag", "T Ctrl+K", _has_photos),
        Action("accept", "Accept the highlighted suggestion", "A", _selected, _decide(True)),
        Action("reject", "Reject the highlighted suggestion", "X", _selected, _decide(False)),
        Action(
            "accept-all",
            "Accept all above the threshold",
            "Shift+A",
            _selected,
            lambda a: a.suggested.accept_all(),
        ),
        Action("highlight-next", "Highlight the next", "J", _selected, _highlight(1)),
        Action("highlight-previous", "Highlight the previous", "K", _selected, _highlight(-1)),
        Action("because", "Enlarge the photos behind it", "B", _selected),
        None,
        Action("next", "Next untagged", "N", _browsing, lambda a: a.browser.next_untagged()),
        Action(
            "previous",
            "Back to the previous photo",
            "Alt+Left",
            lambda a: a.browser.page in ("photos", "compare"),
            lambda a: a.nearest.go_back(),
        ),
        None,
        *PHOTO_ACTIONS,
        *FACE_ACTIONS,
        None,
        *FILE_ACTIONS,
    ],
    "&Tags": [
        Action("waiting", "Review", "Ctrl+R", _has_photos, lambda a: a.browser.go(WAITING)),
        Action("outings", "Name outings", "", _has_photos, lambda a: a.browser.go(OUTINGS)),
        Action("people", "Name people", "Ctrl+P", _has_photos, lambda a: a.browser.go(PEOPLE)),
        Action("bulk", "Accept everything above 95%…", "", _has_photos),
        None,
        *TAG_ACTIONS,
        None,
        Action("train", "Train", "Ctrl+T", _has_photos, lambda a: a.learner.train()),
        Action(
            "train-paper",
            "Train as the paper does",
            "",
            _has_photos,
            lambda a: a.learner.train("paper"),
        ),
        Action("cancel", "Cancel what is running", "Ctrl+.", run=commands.cancel),
    ],
    "&View": [
        Action("grid", "Grid", "G", _has_photos, lambda a: a.browser.show_loupe(False)),
        Action("loupe", "Loupe", "E", _selected, lambda a: a.browser.show_loupe()),
        Action("full-screen", "Full screen", "F F11", _selected),
        Action("back", "Back", "Esc"),
        Action("to-sidebar", "Go to the sidebar", "Ctrl+L", _has_photos),
        Action("to-strip", "Go to the similar photos", "S", _selected),
        None,
        Action("actual-size", "100%", "Z", _selected),
        Action("larger", "Larger", "+ =", _has_cells),
        Action("smaller", "Smaller", "-", _has_cells),
        Action(
            "outlines",
            "Outline faces",
            "H",
            _has_faces,
            lambda a: a.prefer(outlines=not a.preferences.outlines),
            lambda a: a.preferences.outlines,
        ),
        None,
        Action(
            "rerank",
            "Re-rank",
            "R",
            _has_photos,
            lambda a: a.prefer(rerank=not a.preferences.rerank),
            lambda a: a.preferences.rerank,
        ),
    ],
    "&Help": [
        Action("guide", "Guide"),
        Action("keys", "Keys", "? F1"),
        None,
        Action("log", "Open the log"),
        Action("demo", "Open the demo", run=commands.open_demo),
        Action("install", "Add to the applications menu", "", lambda _: sys.platform == "linux"),
        None,
        Action("about", "About phototagger"),
    ],
}
UNLISTED = [
    Action(f"accept-{n}", f"Accept suggestion {n}", f"Alt+{n}", _selected, _decide(True, n - 1))
    for n in range(1, 10)
]
ACTIONS = {each.id: each for each in chain(*MENUS.values(), *SUBMENUS.values(), UNLISTED) if each}
