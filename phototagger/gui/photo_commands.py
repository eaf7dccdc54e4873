"""What the Photo menu does, to the selection."""

import numpy as np
from PySide6.QtGui import QGuiApplication

from phototagger.core.tags import State, format_tags
from phototagger.core.wording import counted
from phototagger.finding.neighbours import same_shot
from phototagger.gui.desk import Desk
from phototagger.gui.tag_entry import split_tags
from phototagger.snapshot.decisions import with_any


def copy_tags(window: Desk) -> None:
    session, catalog = window.session, window.session.catalog
    tags = np.unique(catalog.decisions.confirmed[session.selection].indices).tolist()
    # The last “;” tells that any comma belongs to a name.
    QGuiApplication.clipboard().setText(
        format_tags(catalog.vocabulary.paths[tag] for tag in tags) + ";"
    )
    session.said.emit(f"Copied {counted(len(tags), 'tag')}.")


def paste_tags(window: Desk) -> None:
    tags = split_tags(QGuiApplication.clipboard().text(), window.session.catalog.vocabulary)
    window.session.decide_selection(tags, State.CONFIRMED)


def check_tags(window: Desk) -> None:
    """Confirm, as seen, the tags that the selection was given in bulk."""
    catalog, photos = window.session.catalog, np.array(window.session.selection)
    unchecked = catalog.decisions.unchecked[photos]
    window.session.decide(
        [
            (
                catalog.vocabulary.text(tag),
                State.CONFIRMED,
                photos[with_any(unchecked, [tag])].tolist(),
            )
            for tag in np.unique(unchecked.indices).tolist()
        ]
    )


def select_same_shot(window: Desk) -> None:
    session, photo = window.session, window.session.selection[0]

    def select(photos: list[int]) -> None:
        session.select([each for each in photos if each in session.catalog.photos])
        session.said.emit(
            f"Selected {len(photos):,} frames of this shot."
            if photos[1:]
            else "This photo has no near-duplicate."
        )

    session.queries.submit(lambda _: same_shot(session.index, photo), select, key="shot")
