"""What the Tag menu does, to the tag that is chosen in the sidebar."""

from phototagger.core.tags import format_tag, parse_tag
from phototagger.gui import places
from phototagger.gui.asking import ask_text
from phototagger.gui.desk import Desk
from phototagger.gui.tag_entry import shown
from phototagger.store.tags import TagRow


def chosen_tag(window: Desk) -> str | None:
    place, vocabulary = window.sidebar.place, window.session.catalog.vocabulary
    return (
        place.name
        if place and place.kind == "tag" and vocabulary.find(parse_tag(place.name))
        else None
    )


def chosen_row(window: Desk) -> TagRow | None:
    tag, vocabulary = chosen_tag(window), window.session.catalog.vocabulary
    return vocabulary.rows[vocabulary.require(tag)] if tag else None


def rename(window: Desk) -> None:
    tag = chosen_tag(window) or ""
    question = "Its new name. Join levels with | to move it, as in animals|birds."
    if new := ask_text(window, "Rename", question, tag):
        window.sidebar.move_tag(tag, format_tag(parse_tag(new)))


def merge(window: Desk) -> None:
    tag, vocabulary = chosen_tag(window) or "", window.session.catalog.vocabulary
    if other := ask_text(window, "Merge", f"The tag that takes over the photos of “{shown(tag)}”:"):
        window.sidebar.move_tag(tag, vocabulary.text(vocabulary.require(other)))


def delete(window: Desk) -> None:
    tag, library = chosen_tag(window) or "", window.session.library

    def change() -> str:
        library.delete_tag(tag)
        return f"Deleted “{shown(tag)}” from the tree and from its photos. Ctrl+Z brings it back."

    window.session.edit(change, lambda: window.go(places.ALL))


def edit_synonyms(window: Desk) -> None:
    tag, row = chosen_tag(window) or "", chosen_row(window)
    question = f"Other names for “{shown(tag)}”, with ; between them:"
    if row and (text := ask_text(window, "Save", question, "; ".join(row.synonyms))) is not None:
        window.session.edit(lambda: window.session.library.set_synonyms(tag, text.split(";")))


def toggle_never_suggest(window: Desk) -> None:
    tag, row, session = chosen_tag(window) or "", chosen_row(window), window.session
    if row:
        session.edit(
            lambda: session.library.set_never_suggest(tag, not row.never_suggest),
            session.outlook_changed.emit,
        )
