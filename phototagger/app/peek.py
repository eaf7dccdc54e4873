"""A photo that is shown large for a moment, without being selected."""

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.records import Face
from phototagger.core.records.found_faces import FaceBox


class Peek:
    def __init__(self, session: Session, browser: Browser) -> None:
        self.photo: int | None = None
        self.box: FaceBox | None = None
        """Of the face that it is shown for, if any."""
        self._session, self._face = session, 0
        self.changed = Notifier()
        for cause in session.selected, browser.moved:
            cause.connect(lambda: self.show(None))

    def show(self, photo: int | None, face: int | None = None) -> None:
        if (photo, face or 0) == (self.photo, self._face):
            return
        self.photo, self._face, self.box = photo, face or 0, None
        self.changed()
        if photo and face:
            library, queries = self._session.library, self._session.queries
            queries.submit(lambda _: library.faces(photo), self._outline, key="peek", first=True)

    def _outline(self, faces: list[Face]) -> None:
        self.box = next((each.box for each in faces if each.id == self._face), None)
        self.changed()
