"""The menus, the toolbar and the context menus, built from the model's actions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton, QWidget

from phototagger.app import actions, tagging
from phototagger.app.actions import Action
from phototagger.core.log import log_file
from phototagger.gui import desktop, preferences, theme
from phototagger.gui.dialogs.bulk import BulkDialog
from phototagger.gui.dialogs.export import ExportDialog
from phototagger.gui.dialogs.first_write import write_tags
from phototagger.gui.dialogs.help import GuideDialog, show_about
from phototagger.gui.dialogs.keys import NATIVE, shortcuts, show_keys
from phototagger.gui.dialogs.plain_words import ACTION_HINTS
from phototagger.gui.dialogs.settings import SettingsDialog
from phototagger.gui.widgets.parts import listen, literal, tip
from phototagger.gui.window import Window

# The actions that only concern widgets.
_ON_WIDGETS: dict[str, Callable[[Window], object]] = {
    "about": lambda w: show_about(w, w.app),
    "actual-size": lambda w: w.photos.actual_size(),
    "back": Window.back,
    "because": lambda w: w.inspector.voters.enlarge_next(),
    "caption": Window.start_caption,
    "full-screen": lambda w: w.show_full_screen(not w.isFullScreen()),
    "bulk": lambda w: BulkDialog(w, w.app).open(),
    "copy": lambda w: QApplication.clipboard().setText(tagging.copy_tags(w.app)),
    "copy-files": lambda w: desktop.copy_files(w.app),
    "copy-paths": lambda w: desktop.copy_paths(w.app),
    "draw-face": lambda w: w.photos.loupe.start_drawing(),
    "edit": lambda w: desktop.open_in_editor(w.app),
    "export": lambda w: ExportDialog(w, w.app).open(),
    "guide": lambda w: GuideDialog(w).show(),
    "install": lambda w: desktop.install_desktop_entry(w.app),
    "keys": show_keys,
    "larger": lambda w: w.zoom(1),
    "log": lambda w: desktop.open_path(w.app, log_file()),
    "name-face": lambda w: w.photos.loupe.name_next(),
    "open": lambda w: desktop.open_photos(w.app),
    "paste": lambda w: tagging.paste_tags(w.app, QApplication.clipboard().text()),
    "problems": lambda w: w.status.show_problems(),
    "quit": Window.close,
    "reveal": lambda w: desktop.reveal(w.app),
    "search": lambda w: w.search.start(),
    "select-all": lambda w: w.photos.grid.selectAll(),
    "settings": lambda w: SettingsDialog(w, w.app).show(),
    "smaller": lambda w: w.zoom(-1),
    "to-sidebar": lambda w: w.go_to_sidebar(),
    "to-strip": lambda w: w.go_to_strip(),
    "type": Window.start_typing,
    "write": lambda w: write_tags(w, w.app),
}

# macOS moves these to the application's menu. Qt would otherwise guess from the captions.
_ROLES = {
    "about": QAction.MenuRole.AboutRole,
    "settings": QAction.MenuRole.PreferencesRole,
    "quit": QAction.MenuRole.QuitRole,
}


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._app = window, window.app
        self.actions = {name: self._make(action) for name, action in actions.ACTIONS.items()}
        for name, inside in actions.SUBMENUS.items():
            submenu = QMenu(actions.ACTIONS[name].caption, window)
            submenu.addActions([self.actions[each.id] for each in inside])
            self.actions[name] = submenu.menuAction()
        window.addActions([*self.actions.values()])
        self._recent = QMenu("Recent libraries", window)
        self._recent.aboutToShow.connect(self._list_recent)
        for title, entries in actions.MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                menu.addAction(self.actions[entry.id]) if entry else menu.addSeparator()
                if entry and entry.id == "open-library":
                    menu.addMenu(self._recent)
        window.addToolBar(self._toolbar())
        self._give_menu(
            window.sidebar, actions.TAG_ACTIONS, actions.FOLDER_ACTIONS, actions.SEARCH_ACTIONS
        )
        for view in window.photos.grid, window.photos.loupe, window.strip.list:
            self._give_menu(view, actions.PHOTO_ACTIONS, actions.FACE_ACTIONS, actions.FILE_ACTIONS)
        app = window.app
        listen(self, self._update, app.changed, app.selected, app.inputs_changed, app.browser.moved)
        listen(self, self._update, app.judged, app.jobs.imports.updated)
        self._update()

    def _update(self) -> None:
        for name, action in actions.ACTIONS.items():
            self.actions[name].setEnabled(bool(action.when(self._app)))
            if action.checked:
                self.actions[name].setChecked(bool(action.checked(self._app)))
        for name, step in ("undo", self._app.catalog.undo), ("redo", self._app.catalog.redo):
            caption = f"{actions.ACTIONS[name].caption} {step.caption if step else ''}"
            self.actions[name].setText(literal(caption[:70]))
        self.actions["judged-by"].setText(f"Judged by {self._app.judged_by}".strip())
        editor = Path(self._app.preferences.editor).stem
        self.actions["edit"].setText(literal(f"Open in {editor or 'an editor…'}"))

    def _make(self, action: Action) -> QAction:
        made = QAction(action.caption, self._window, checkable=action.checked is not None)
        made.setShortcuts(shortcuts(action.keys))
        made.setMenuRole(_ROLES.get(action.id, QAction.MenuRole.NoRole))
        made.setIconText(f" {action.caption}")  # Qt leaves no gap after an icon.
        name = f"{action.caption} ({made.shortcut().toString(NATIVE)})"
        hint = ACTION_HINTS.get(action.id, "")
        made.setToolTip(tip(f"{name}\n{hint}") if hint else name)
        made.setStatusTip(hint)
        made.setIconVisibleInMenu(False)
        app, window, run = self._app, self._window, action.run
        made.triggered.connect(lambda: run(app) if run else _ON_WIDGETS[action.id](window))
        return made

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for name in "add-folder", "undo", "redo", "waiting", "train", "rerank":
            theme.decorate(self.actions[name], "review" if name == "waiting" else name)
            bar.addAction(self.actions[name])
            tool = bar.widgetForAction(self.actions[name])
            if name in ("undo", "redo") and isinstance(tool, QToolButton):
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        bar.insertWidget(self.actions["waiting"], self._window.search)
        return bar

    def _give_menu(self, view: QWidget, *groups: list[Action]) -> None:
        def pop_up(where: QPoint) -> None:
            menu = QMenu(view)  # Clearing the last one would make PySide drop the shared actions.
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for group in groups:
                if usable := [self.actions[each.id] for each in group if each.when(self._app)]:
                    menu.addActions(usable)
                    menu.addSeparator()  # Qt hides the last.
            menu.close() if menu.isEmpty() else menu.popup(view.mapToGlobal(where))

        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(pop_up)

    def _list_recent(self) -> None:
        self._recent.clear()
        for folder in preferences.recent_libraries():
            self._recent.addAction(literal(str(folder)), partial(self._app.switch_wanted, folder))
