"""The faces of the photo in the loupe."""

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.records import Face
from phototagger.core.records.found_faces import FaceBox


class PhotoFaces:
    def __init__(self, session: Session, browser: Browser) -> None:
        self.shown: list[Face] = []
        self.drawn: list[tuple[int, FaceBox]] = []
        """Boxes that are still being described, each with its photo."""
        self.loaded, self.added = Notifier(), Notifier()
        """`added` comes with the id of a drawn face, once that is shown."""
        self._session, self._browser, self._queue = session, browser, session.new_queue()
        self._photo: int | None = None
        self._new: int | None = None
        for cause in session.selected, session.changed, session.inputs_changed, browser.moved:
            cause.connect(self._load)

    def add(self, photo: int, box: FaceBox) -> None:
        def ended(outcome: int | Exception) -> None:
            self.drawn.remove((photo, box))
            if isinstance(outcome, Exception):
                self._session.said("")
                self._session.report(outcome)
            else:
                self._new = outcome
                self._session.said("Added a face.")
            self._session.queries.drop("faces")
            self._load()

        self._session.said("Describing the face…")
        self.drawn.append((photo, box))
        self._queue.submit(
            lambda _: self._session.library.add_face(photo, box), ended, failed=ended
        )

    def _load(self) -> None:
        session, browser = self._session, self._browser
        is_wanted = browser.in_loupe and browser.page == "photos" and session.catalog.settings.faces
        if (photo := session.anchor if is_wanted else None) != self._photo:
            session.queries.drop("faces")
            self._photo = photo
            self._show([])
        if not photo:
            return
        head = session.catalog.head

        def show(faces: list[Face]) -> None:
            self._show(faces)
            if session.catalog.head != head:
                self._load()

        # Asking anew at each change would never let one answer arrive during a scan.
        if not session.queries.has("faces"):
            session.queries.submit(
                lambda _: session.library.faces(photo),
                show,
                failed=lambda _: self._show([]),  # The suggestions say why.
                key="faces",
                first=True,
            )

    def _show(self, faces: list[Face]) -> None:
        self.shown, new, self._new = faces, self._new, None
        self.loaded()
        if any(face.id == new for face in faces):
            self.added(new)
