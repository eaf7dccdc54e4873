"""A photo that is shown large for a moment, without being selected."""

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session


class Peek:
    def __init__(self, session: Session, browser: Browser) -> None:
        self.photo: int | None = None
        self.changed = Notifier()
        for cause in session.selected, browser.moved:
            cause.connect(lambda: self.show(None))

    def show(self, photo: int | None) -> None:
        if photo != self.photo:
            self.photo = photo
            self.changed()
