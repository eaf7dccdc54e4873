"""The tags that have suggestions waiting, each with a few of its likeliest photos."""

from typing import NamedTuple

from phototagger.app.browser import Browser
from phototagger.app.jobs.learner import Learner
from phototagger.app.jobs.queues import Notifier
from phototagger.app.pages.review import EVERYWHERE, Review
from phototagger.app.session import Session
from phototagger.core.records import Candidate

_MOST_SUBJECTS, _MOST_PHOTOS = 40, 10


class WaitingTag(NamedTuple):
    tag: str
    photos: int
    starter: bool


class Waiting:
    def __init__(
        self, session: Session, browser: Browser, learner: Learner, review: Review
    ) -> None:
        self.tags: list[WaitingTag] = []
        self.listed, self.sampled = Notifier(), Notifier()
        self._session, self._browser, self._learner, self._review = (
            session,
            browser,
            learner,
            review,
        )
        self._samples: dict[str, list[int]] = {}
        for cause in (
            browser.moved,
            review.scoped,
            learner.surveyed,
            session.inputs_changed,
            session.changed,
        ):
            cause.connect(self._load)

    @property
    def note(self) -> str:
        if self._learner.is_surveying:
            return "Looking through the library. The counts follow when that ends."
        if self.tags:
            return "Pick a tag to see its likeliest photos, a page at a time."
        if self._review.scope is not EVERYWHERE:
            return "No likely suggestion is waiting here. The box above widens this to all photos."
        return "No likely suggestion is waiting. Type any tag to look for its photos."

    def sample(self, line: WaitingTag) -> list[int]:
        """Return a tag's first photos. They are looked for when first asked, one tag at a time."""

        def keep(found: list[Candidate]) -> None:
            self._samples[line.tag] = [each.id for each in found]
            self.sampled()

        library, queries, among = (
            self._session.library,
            self._session.queries,
            self._review.scope.ids,
        )
        if line.tag not in self._samples and not queries.has("sample"):
            queries.submit(
                lambda _: library.review(line.tag, top=_MOST_PHOTOS, among=among),
                keep,
                failed=lambda _: keep([]),  # Its review will say why.
                key="sample",
            )
        return self._samples.get(line.tag, [])[: line.photos]

    def dismiss(self, subject: str) -> None:
        self._session.edit(lambda: self._session.library.set_never_suggest(subject))

    def _load(self) -> None:
        def work(_: object) -> list[WaitingTag]:
            own = survey.waiting(scope.ids) if survey else {}
            subjects = session.library.starter_subjects() if scope is EVERYWHERE else {}
            lines = [WaitingTag(*each, False) for each in own.items()]
            return lines + [WaitingTag(*each, True) for each in subjects.items()][:_MOST_SUBJECTS]

        def show(tags: list[WaitingTag]) -> None:
            session.queries.drop("sample")
            self.tags, self._samples = tags, {}
            self.listed()

        session, survey, scope = self._session, self._learner.survey, self._review.scope
        if self._browser.page == "waiting":
            session.queries.submit(work, show, key="waiting")
