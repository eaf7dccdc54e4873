"""Where the user was, so that the window opens there again."""

from typing import NamedTuple

from phototagger.app.app import App
from phototagger.app.pages.review import EVERYWHERE, title_within
from phototagger.app.views import ALL, View


class Place(NamedTuple):
    listed: tuple[str, str]
    """The view whose photos were last shown."""
    photo: int | None
    in_loupe: bool
    view: tuple[str, str]
    is_limited: bool
    """Whether a review was limited to those photos."""


def place_of(app: App) -> Place:
    browser = app.browser
    is_limited = app.review.scope.title == title_within(browser.listing.view)
    return Place(browser.listing.view, app.anchor, browser.in_loupe, browser.view, is_limited)


def return_to(app: App, place: Place) -> None:
    """Go back, as far as the place still exists."""
    browser, view = app.browser, View(*place.view)

    def arrive() -> None:
        if not len(browser.listing.ids) and browser.view != ALL:
            browser.go(ALL, arrive)
            return
        if place.photo and place.photo in app.catalog.photos:
            app.select([place.photo])
            browser.show_loupe(place.in_loupe)
        app.review.scope = app.review.scopes[-1] if place.is_limited else EVERYWHERE
        if view.id in ("review", "stretches"):
            app.review.start(view.subject)
        elif view != View(*place.listed):
            browser.go(view)

    browser.go(View(*place.listed), arrive)
