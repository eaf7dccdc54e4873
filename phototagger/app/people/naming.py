"""Decisions about faces, whether they are made in a group or on a photo. Each says what it did."""

from collections.abc import Callable, Sequence
from functools import partial

from phototagger.app.people.names import KnownPeople, short_name
from phototagger.app.session import Session
from phototagger.core.wording import counted


class FaceDecisions:
    def __init__(self, session: Session, known: KnownPeople) -> None:
        self._session, self._library, self._known = session, session.library, known

    def name(self, person: str, faces: Sequence[int], strays: Sequence[int] = ()) -> None:
        def remember() -> None:
            vocabulary = self._session.catalog.vocabulary
            if tag := vocabulary.meant_by(person):
                self._known.tags.add(vocabulary.text(tag))
            self._session.inputs_changed()

        but = f", and took {len(strays):,} out" * bool(strays)
        text = f"Named {counted(len(faces), 'face')} “{short_name(person)}”{but}."
        self._edit(partial(self._library.name_faces, person, faces, strays=strays), text, remember)

    def deny(self, person: str, faces: Sequence[int]) -> None:
        """Say that faces are not this person, whether they had the name or it was only a guess."""
        text = f"{counted(len(faces), 'face')} marked as not “{short_name(person)}”."
        self._edit(partial(self._library.name_faces, person, [], strays=faces), text)

    def ignore(self, faces: Sequence[int]) -> None:
        text = f"Ignored {counted(len(faces), 'face')}."
        self._edit(partial(self._library.ignore_faces, faces), text)

    def bring_back(self, faces: Sequence[int]) -> None:
        text = f"Brought back {counted(len(faces), 'face')}."
        self._edit(partial(self._library.unname_faces, faces), text)

    def split(self, faces: Sequence[int], apart: Sequence[int], then: Callable[[], object]) -> None:
        text = f"Split {counted(len(faces), 'face')} into two groups."
        self._edit(partial(self._library.split_faces, faces, apart=apart), text, then)

    def _edit(
        self, change: Callable[[], object], text: str, then: Callable[[], object] | None = None
    ) -> None:
        self._session.edit(lambda: (change(), text)[1], then or self._session.inputs_changed)
