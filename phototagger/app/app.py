"""The window's whole model. A subclass gives it threads, and a way to ask the user."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, Literal

from phototagger.app.browser import Browser
from phototagger.app.jobs.catalogues import CatalogueImport
from phototagger.app.jobs.files import FileJobs
from phototagger.app.jobs.learner import Learner
from phototagger.app.jobs.queues import Notifier
from phototagger.app.neighbours import Nearest
from phototagger.app.pages.comparing import Comparison
from phototagger.app.pages.outings import Outings
from phototagger.app.pages.review import Review
from phototagger.app.pages.waiting import Waiting
from phototagger.app.peek import Peek
from phototagger.app.people.groups import FaceGroups
from phototagger.app.people.names import KnownPeople
from phototagger.app.people.naming import FaceDecisions
from phototagger.app.people.photo import PhotoFaces
from phototagger.app.people.scan import FaceScan
from phototagger.app.session import Preferences, Session
from phototagger.app.suggestions import Suggested
from phototagger.app.views import ALL, View
from phototagger.core.tags import parse_tag
from phototagger.library import Library

_WORTH_NAMING = 0.25


class App(Session):
    def __init__(self, library: Library, preferences: Preferences) -> None:
        super().__init__(library, preferences)
        self.jobs = FileJobs(self)
        self.learner = Learner(self, self.jobs.imports)
        self.catalogues = CatalogueImport(self, self.jobs)
        self.browser = Browser(self, self.learner)
        self.outings, self.peek = Outings(self, self.browser), Peek(self, self.browser)
        self.review = Review(self, self.browser, self.outings)
        self.waiting = Waiting(self, self.browser, self.learner, self.review)
        self.judged_by, self.judged = "", Notifier()
        """What the chosen tag is judged by, once that is known."""
        self._judged_tag = ""
        for cause in self.browser.moved, self.changed:
            cause.connect(self._look_up_basis)
        self.suggested, self.nearest = Suggested(self), Nearest(self)
        self.comparison = Comparison(self, self.browser, self.nearest)
        self.face_scan, self.known_people = FaceScan(self, self.jobs), KnownPeople(self)
        self.naming = FaceDecisions(self, self.known_people)
        self.people = FaceGroups(self, self.browser, self.face_scan, self.known_people, self.naming)
        self.faces = PhotoFaces(self, self.browser)
        self.switch_wanted = Notifier()
        """With the folder of another library."""
        self.jobs.imported.connect(self.learner.want_survey)
        self.browser.go(ALL)
        self.jobs.rescan(quietly=True)

    @abstractmethod
    def ask_path(
        self, kind: Literal["folder", "file", "new"], title: str, hint: str = ""
    ) -> Path | None:
        """`hint` is a new file's name, or the kinds of file to choose from."""

    @abstractmethod
    def ask_text(self, verb: str, question: str, text: str = "") -> str | None: ...

    @abstractmethod
    def confirm(self, verb: str, question: str) -> bool: ...

    @property
    def tag(self) -> str:
        """The tag that is chosen in the sidebar, if any."""
        kind, tag = self.browser.view
        return tag if kind == "tag" and self.catalog.vocabulary.find(parse_tag(tag)) else ""

    def choose(self, name: str, value: Any) -> None:
        """Change one of the window's preferences, or of the library's settings."""
        if hasattr(self.preferences, name):
            self.prefer(**{name: value})
        elif name == "descriptor":
            self.jobs.switch_descriptor(value)
        else:
            self.edit(lambda: self.library.configure(**{name: value}))

    def move_tag(self, tag: str, new: str) -> None:
        def follow() -> None:
            vocabulary = self.catalog.vocabulary
            self.browser.go(View("tag", vocabulary.text(vocabulary.require(new))))

        self.edit(lambda: self.library.rename_tag(tag, new), follow)

    def _look_up_basis(self) -> None:
        def show(shares: dict[str, float]) -> None:
            leading = [name for name, share in shares.items() if share >= _WORTH_NAMING]
            self.judged_by = " and ".join(leading) if tag == self.tag else ""
            self.judged()

        if (tag := self.tag) != self._judged_tag:
            self._judged_tag = tag
            show({})
        if tag:
            self.queries.submit(
                lambda _: self.library.judged_by(tag), show, failed=lambda _: show({}), key="basis"
            )
