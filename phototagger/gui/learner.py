"""Training, and what keeps suggestions current unasked: names, retraining and the survey."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress
from phototagger.core.records import Training
from phototagger.core.wording import summarise_training
from phototagger.gui.session import Session
from phototagger.suggesting import names, training
from phototagger.suggesting.survey import Survey, last_survey

_CALM_MS = 1500
_CHANGES_BEFORE_RETRYING = 100


class Learner(QObject):
    surveyed = Signal()
    trained = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.survey: Survey | None = None
        self._session, self._lane = session, session.learning
        self._survey_wanted = False
        self._stopped_at: int | None = None
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._calm.timeout.connect(self.plan)
        session.changed.connect(self._wait_for_calm)
        self._lane.submit(lambda _: last_survey(session.index), self._loaded, key="plan")

    @property
    def is_surveying(self) -> bool:
        return self._survey_wanted or self._lane.has("survey")

    @property
    def is_current(self) -> bool:
        """Whether the survey that was last asked for ran to its end."""
        return not self.is_surveying and self._stopped_at is None

    def train(self, preset: str | None = None) -> None:
        self._survey_wanted |= self._lane.has("survey")
        self._lane.drop("survey")
        self._start(
            "Training",
            "train",
            lambda progress: self._session.library.train(preset=preset, progress=progress),
            self._trained,
        )

    def want_survey(self) -> None:
        self._survey_wanted, self._stopped_at = True, None
        self.plan()

    def plan(self) -> None:
        """Start the most pressing chore, if there is one."""
        index, stopped = self._session.index, self._stopped_at
        if not self._lane.pending and (
            stopped is None or self._session.catalog.head > stopped + _CHANGES_BEFORE_RETRYING
        ):
            self._lane.submit(
                lambda _: (names.unread_names(index), training.is_due(index)),
                self._choose,
                key="plan",
            )

    def _choose(self, needs: tuple[int, bool]) -> None:
        unread, due = needs
        session = self._session
        if self._lane.pending:
            return
        if unread:
            self._start(
                "Preparing" if unread > 10 else "",
                "names",
                lambda progress: names.read_names(session.index, progress),
                self._learned,
            )
        elif session.files.has("import"):  # It has every core, and will change everything.
            self._calm.start()
        elif due:
            self.train()
        elif self._survey_wanted:
            self._survey_wanted = False
            self._start("Surveying", "survey", self._survey, self._surveyed)

    def _start(
        self, title: str, key: str, work: Callable[[Progress], object], done: Callable[..., None]
    ) -> None:
        self._lane.submit(work, done, failed=self._stopped, key=key, title=title)

    def _survey(self, progress: Progress) -> Survey:
        return self._session.library.survey(progress=self._session.giving_way(progress))

    def _wait_for_calm(self) -> None:
        if not (self._session.files.has("import") and self._calm.isActive()):
            self._calm.start()
        if self.survey:
            self.survey = self.survey.under(self._session.catalog)

    def _loaded(self, survey: Survey) -> None:
        self._survey_wanted |= survey.is_empty
        self._surveyed(survey)

    def _surveyed(self, survey: Survey) -> None:
        self.survey = survey.under(self._session.catalog)
        self.surveyed.emit()
        self.plan()

    def _trained(self, report: Training) -> None:
        self._survey_wanted, self._stopped_at = True, None
        self._session.said.emit(summarise_training(report))
        self.trained.emit()
        self._learned()

    def _learned(self, _: object = None) -> None:
        self._session.outlook_changed.emit()
        self.plan()

    def _stopped(self, error: Exception) -> None:
        """Do not start again what was just cancelled, or what just failed."""
        self._stopped_at, self._survey_wanted = self._session.catalog.head, False
        if isinstance(error, Cancelled):
            self._session.said.emit("Cancelled. Suggestions stay as they were.")
        else:
            self._session.report(error)
        self.surveyed.emit()
