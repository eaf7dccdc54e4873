"""The People view: faces in groups, decided one after another. A decided group stays put."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.people import photo_of
from phototagger.app.people.names import KnownPeople, short_name
from phototagger.app.people.naming import FaceDecisions
from phototagger.app.people.scan import FaceScan
from phototagger.app.session import Session
from phototagger.app.views import PEOPLE, View
from phototagger.core.errors import Cancelled
from phototagger.core.log import explain
from phototagger.core.progress import Progress
from phototagger.core.records import FaceGroup
from phototagger.library import Library

UNNAMED, NAMED, IGNORED = TABS = "To name", "Named", "Ignored"
_WHEN_EMPTY = {
    UNNAMED: "No face is waiting for a name.",
    NAMED: "Nobody has a name yet. Name a group under “To name”, or tag a photo of someone.",
    IGNORED: "Faces that you ignore are kept here, where you can bring them back.",
}
_STOPPED = "Grouping was stopped. It starts again when you come back here."
_FIRST_GROUPS, _GUESSED_AHEAD = 500, 8
_PROBABLE = 0.5
_STATUS_SECONDS = 2


class FaceGroups:
    def __init__(
        self,
        session: Session,
        browser: Browser,
        scan: FaceScan,
        known: KnownPeople,
        decisions: FaceDecisions,
    ) -> None:
        self.tab, self.message, self.row = UNNAMED, "", 0
        self.listed: list[FaceGroup] = []
        self.has_more = False
        self.strays: set[int] = set()
        """Faces that were taken out of their groups, and will not get their names."""
        self.answers: dict[int, str] = {}
        """What was said of each face since the list was made."""
        self.verdicts: dict[int, str] = {}
        """The same for whole groups, by row."""
        self.in_use: Callable[[], bool] = lambda: False
        """Tells whether the user is typing or selecting, so that the list must not change."""
        self.loaded, self.opened, self.marked = Notifier(), Notifier(), Notifier()
        self.answered = Notifier()
        self.queue = session.new_queue()
        self._session, self._browser, self._scan = session, browser, scan
        self._known, self._decisions = known, decisions
        self._last_view, self._faces_then, self._last_edit = browser.view, 0, session.catalog.undo
        self._trail: list[int] = []
        """A face from each answer, in order, so that an undo can go back to its group."""
        browser.moved.connect(self._arrive)
        session.changed.connect(self._changed)
        session.replayed.connect(self._replayed)
        session.failed.connect(lambda _: self.load() if self.answers else None)
        scan.updated.connect(self._follow_scan)

    @property
    def faces(self) -> list[int]:
        """Those of the open group."""
        return self.listed[self.row].faces if self.listed else []

    @property
    def person(self) -> str | None:
        """Whose the open group is, or probably is."""
        return self.listed[self.row].person if self.listed else None

    @property
    def is_behind(self) -> bool:
        """Whether faces were found since the list was made."""
        status = self._scan.status
        return bool(status and status.faces != self._faces_then and not self.queue.has("list"))

    def show_tab(self, tab: str) -> None:
        self.tab, self.listed, self._trail = tab, [], []
        self.load()

    def load(self, at: Sequence[int] = (), follow: bool = True) -> None:
        """List anew, and open the group with one of the faces `at`, or `follow` the open one."""
        if self._browser.view != PEOPLE or not self._scan.is_on:
            self.queue.drop("list")
            self._show([], 0, "")
            return
        library, tab, wanted = self._session.library, self.tab, [*at, *self.faces[:follow]]
        top = max(len(self.listed), _FIRST_GROUPS)

        def work(progress: Progress) -> tuple[int, list[FaceGroup], int]:
            count, groups = library.face_status().faces, _groups(library, tab, top, progress)
            return count, groups, _row_with(groups, wanted)

        def done(result: tuple[int, list[FaceGroup], int]) -> None:
            self._faces_then, groups, row = result
            self.has_more = tab == UNNAMED and len(groups) == top
            self._show(groups, row, _WHEN_EMPTY[tab])
            self._scan.look_up()

        def failed(error: Exception) -> None:
            self._faces_then = self._scan.status.faces if self._scan.status else 0
            self._show([], 0, _STOPPED if isinstance(error, Cancelled) else explain(error))

        self.queue.drop("more")
        self.queue.submit(work, done, failed=failed, key="list", title="Grouping faces")
        if not self.listed:
            self._show([], 0, "Looking…")

    def load_more(self) -> None:
        """Add the next groups at the end. A large library has tens of thousands of small ones."""
        listed, top = self.listed.copy(), 4 * len(self.listed)

        def work(progress: Progress) -> tuple[list[FaceGroup], bool]:
            groups = self._session.library.face_groups(top=top, progress=progress)
            seen = {face for each in listed for face in each.faces}
            return [each for each in groups if seen.isdisjoint(each.faces)], len(groups) == top

        def done(result: tuple[list[FaceGroup], bool]) -> None:
            new, self.has_more = result
            self.listed += new
            self.loaded()

        def failed(error: Exception) -> None:
            self.has_more = False
            self._session.report(error)

        if self.has_more and not self.queue.pending:
            self.queue.submit(work, done, failed=failed, key="more", title="Grouping faces")

    def open(self, row: int) -> None:
        if 0 <= row < len(self.listed) and row != self.row:
            self.row = row
            self.opened()
            self._guess()

    def chosen(self, selected: Sequence[int]) -> list[int]:
        """Return the faces to decide: the selected ones, else those that are open, else all."""
        kept = [face for face in self.faces if face not in self.strays]
        return [*selected] or [face for face in kept if face not in self.answers] or kept

    def take_out(self, faces: Sequence[int]) -> None:
        """Take faces from a person at once, or mark them as strays of a group, or put them back."""
        if self.tab == NAMED and self.person and faces:
            self._decisions.deny(self.person, faces)
            self._answer(faces, f"Not {short_name(self.person)}")
        elif self.tab == UNNAMED:
            are_out = self.strays.issuperset(faces)
            self.strays = self.strays.difference(faces) if are_out else self.strays.union(faces)
            self.marked()

    def name(self, person: str, selected: Sequence[int]) -> None:
        """A group that gets the name of a known person is merged with them."""
        if faces := self.chosen(selected) if self.tab == UNNAMED else selected:
            strays = [] if selected else [face for face in self.faces if face in self.strays]
            self._decisions.name(person, faces, [f for f in strays if f not in self.answers])
            self._answer(faces, short_name(person))

    def confirm(self, selected: Sequence[int]) -> None:
        if self.tab == UNNAMED and self.person and self.row not in self.verdicts:
            self.name(self.person, selected)

    def ignore(self, selected: Sequence[int]) -> None:
        faces = self.chosen(selected) if self.tab == UNNAMED else selected
        if faces and self.tab != IGNORED:
            self._decisions.ignore(faces)
            self._answer(faces, "Ignored")

    def bring_back(self, selected: Sequence[int]) -> None:
        if faces := [face for face in self.chosen(selected) if face not in self.answers]:
            self._decisions.bring_back(faces)
            self._answer(faces, "Brought back")

    def split(self, selected: Sequence[int]) -> None:
        """Set the selected faces apart, or else those taken out, or else split by looks."""
        faces = [face for face in self.faces if face not in self.answers]
        apart = [*({*selected} or self.strays).intersection(faces)]
        if self.tab == UNNAMED and len(faces) > max(len(apart), 1):
            self.strays.difference_update(faces)
            self._decisions.split(faces, apart, partial(self._list_halves, self.faces, faces))

    def show_photo(self, face: int) -> None:
        """Open a face's photo in the loupe, among those of its group."""
        photos = np.array([*dict.fromkeys(map(photo_of, self.faces))])
        name = short_name(self.person) if self.tab == NAMED and self.person else "these faces"
        self._browser.show_among(View("faces", name), photos, photo_of(face))

    def _list_halves(self, whole: list[int], split: list[int]) -> None:
        """Put both in the place of their group, where they can be compared."""

        def work(progress: Progress) -> list[FaceGroup]:
            inside, groups = {*split}, self._session.library.face_groups(progress=progress)
            return [each for each in groups if each.faces[0] in inside]

        def done(halves: list[FaceGroup]) -> None:
            row = next((at for at, each in enumerate(self.listed) if each.faces is whole), None)
            if row is not None and halves:
                grown = len(halves) - 1
                self.listed = [*self.listed[:row], *halves, *self.listed[row + 1 :]]
                self.verdicts = {at + grown * (at > row): its for at, its in self.verdicts.items()}
                self.row += grown * (self.row > row)
                self.loaded()
                self.opened()
                self._guess()

        self._trail.append(split[0])
        self.queue.submit(work, done, title="Grouping faces")

    def _answer(self, faces: Sequence[int], answer: str) -> None:
        self._trail.append(faces[0])
        self.answers |= dict.fromkeys(faces, answer)
        self.strays.difference_update(faces)
        is_done = all(face in self.answers or face in self.strays for face in self.faces)
        if is_done and self.tab == UNNAMED:
            self.verdicts[self.row] = self.answers.get(self.faces[0], answer)
            later = range(self.row + 1, len(self.listed))
            self.open(next((row for row in later if row not in self.verdicts), self.row))
        self.answered()
        self.marked()

    def _show(self, groups: list[FaceGroup], row: int, message: str) -> None:
        self.listed, self.row, self.message = groups, row, message
        self.answers, self.verdicts = {}, {}
        for each in groups if self.strays else ():  # What is left of a group is one of its own.
            if self.strays.issuperset(each.faces):
                self.strays.difference_update(each.faces)
        self.loaded()
        self.opened()
        self._guess()

    def _guess(self) -> None:
        """Ask again who the next groups are, since each name that is given teaches."""
        listed, queries = self.listed, self._session.queries

        def ask(row: int) -> None:
            face = listed[row].faces[0]
            queries.submit(
                lambda _: _probable(self._session.library, face),
                partial(show, row),
                failed=lambda _: None,
                key="guess",
            )

        def show(row: int, person: str | None) -> None:
            if listed is not self.listed:
                return
            if row not in self.verdicts and person != listed[row].person:
                listed[row] = FaceGroup(listed[row].faces, person)
                self.marked()
            if row + 1 < min(self.row + _GUESSED_AHEAD, len(listed)):
                ask(row + 1)

        if listed and self.tab == UNNAMED and self._browser.view == PEOPLE:
            ask(self.row)

    def _arrive(self) -> None:
        before, self._last_view = self._last_view, self._browser.view
        if self._browser.view != PEOPLE or before == PEOPLE:
            return
        self._known.load()
        self._scan.look_up()
        if before.id != "faces" or self._session.catalog.undo != self._last_edit:
            self.load()

    def _changed(self) -> None:
        if self._browser.view == PEOPLE:
            if self._session.catalog.undo != self._last_edit:
                self._guess()
            self._session.later(_STATUS_SECONDS, self._scan.look_up, postpone=False)
        if self._browser.view.id != "faces":
            self._last_edit = self._session.catalog.undo

    def _replayed(self) -> None:
        if self._browser.view == PEOPLE:
            self.load([self._trail.pop()] if self._trail else [])

    def _follow_scan(self) -> None:
        """Take in new faces unasked only while nothing was begun, and in a scan only seldom."""
        if self._browser.view != PEOPLE or not (status := self._scan.status):
            return
        is_untouched = not (self.row or self.answers or self.strays or self.in_use())
        is_worthwhile = status.faces >= 2 * self._faces_then or not self._scan.is_running
        if not status.on:
            self.strays, self._faces_then = set(), -1
            self._show([], 0, "")
        elif self.is_behind and is_untouched and is_worthwhile:
            self.load(follow=False)


def _groups(library: Library, tab: str, top: int, progress: Progress) -> list[FaceGroup]:
    if tab == UNNAMED:
        return library.face_groups(top=top, progress=progress)
    if tab == NAMED:
        return library.people()
    return [FaceGroup(ignored)] if (ignored := library.ignored_faces()) else []


def _row_with(groups: list[FaceGroup], faces: list[int]) -> int:
    rows = (row for face in faces for row, each in enumerate(groups) if face in each.faces)
    return next(rows, 0)


def _probable(library: Library, face: int) -> str | None:
    own = (each for each in library.faces(photo_of(face)) if each.id == face)
    return next((each.suggested for each in own if each.confidence >= _PROBABLE), None)
