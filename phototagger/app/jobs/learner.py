"""Training, and what keeps suggestions current unasked: names, retraining and the survey."""

from collections.abc import Callable
from functools import partial

from phototagger.app.jobs.imports import Imports
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress
from phototagger.core.records import Training
from phototagger.library import Survey

_CALM_SECONDS = 1.5
_CHANGES_BEFORE_RETRYING = 100


class Learner:
    def __init__(self, session: Session, imports: Imports) -> None:
        self.survey: Survey | None = None
        self.surveyed, self.trained = Notifier(), Notifier()
        self._session, self._queue, self._library = session, session.learning, session.library
        self._imports, self._survey_wanted = imports, False
        self._stopped_at: int | None = None
        self._unchecked = session.catalog.decisions.unchecked.nnz
        session.changed.connect(self._changed)
        self._queue.submit(lambda _: self._library.last_survey(), self._loaded, key="plan")

    @property
    def is_surveying(self) -> bool:
        return self._survey_wanted or self._queue.has("survey")

    @property
    def is_current(self) -> bool:
        """Whether the survey that was last asked for ran to its end."""
        return not self.is_surveying and self._stopped_at is None

    def train(self, preset: str | None = None) -> None:
        self._survey_wanted |= self._queue.has("survey")
        self._queue.drop("survey")
        self._start("train", "Training", partial(self._library.train, preset=preset), self._trained)

    def want_survey(self) -> None:
        self._survey_wanted, self._stopped_at = True, None
        self._plan()

    def _plan(self) -> None:
        """Start the most pressing job, if there is one."""
        library, stopped, head = self._library, self._stopped_at, self._session.catalog.head
        may_start = stopped is None or head > stopped + _CHANGES_BEFORE_RETRYING
        if may_start and not self._queue.pending:
            needs = library.unread_names, library.needs_training
            self._queue.submit(lambda _: [need() for need in needs], self._choose, key="plan")

    def _choose(self, needs: list[int]) -> None:
        unread, is_due = needs
        if self._queue.pending:
            return
        if unread:
            title = "Preparing" if unread > 10 else ""
            self._start("names", title, self._library.read_names, self._learned)
        elif self._imports.waiting:  # It has every core, or is paused to spare them.
            self._session.later(_CALM_SECONDS, self._plan)
        elif is_due:
            self.train()
        elif self._survey_wanted:
            self._survey_wanted = False
            self._start("survey", "Looking for suggestions", self._survey, self._surveyed)

    def _start(
        self, key: str, title: str, work: Callable[..., object], done: Callable[..., None]
    ) -> None:
        self._queue.submit(
            lambda progress: work(progress=progress), done, failed=self._stop, key=key, title=title
        )

    def _survey(self, progress: Progress) -> Survey:
        return self._library.survey(progress=self._session.giving_way(progress))

    def _changed(self) -> None:
        session = self._session
        session.later(_CALM_SECONDS, self._plan, postpone=not session.files.has("import"))
        self.survey = self.survey and self.survey.under(session.catalog)
        # A bulk accept, here or by a command, settles much of what the survey had found.
        before, self._unchecked = self._unchecked, session.catalog.decisions.unchecked.nnz
        if self._unchecked > before:
            self.surveyed()

    def _loaded(self, survey: Survey) -> None:
        self._survey_wanted |= survey.is_empty
        self._surveyed(survey)

    def _surveyed(self, survey: Survey) -> None:
        self.survey = survey.under(self._session.catalog)
        self.surveyed()
        self._plan()

    def _trained(self, report: Training) -> None:
        self._survey_wanted, self._stopped_at = True, None
        self._session.said(report.summary())
        self.trained(report)
        self._learned(None)

    def _learned(self, _: None) -> None:
        self._session.inputs_changed()
        self._plan()

    def _stop(self, error: Exception) -> None:
        """Do not start again what was just cancelled, or what just failed."""
        self._stopped_at, self._survey_wanted = self._session.catalog.head, False
        if isinstance(error, Cancelled):
            self._session.said("Cancelled. Suggestions stay as they were.")
        else:
            self._session.report(error)
        self.surveyed()
