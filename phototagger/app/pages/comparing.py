"""One photo's neighbours in rows to compare: plain, trained and re-ranked."""

from collections.abc import Collection, Sequence

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.neighbours import BY_LOOKS, Nearest, Row, Sense, arrow, as_found, row_of
from phototagger.app.session import Session
from phototagger.core.log import explain
from phototagger.core.records import BeforeAndAfter, Neighbours
from phototagger.core.tags import parse_tag
from phototagger.core.wording import shown
from phototagger.library import Catalog

_FIRST = 10


class Comparison:
    def __init__(self, session: Session, browser: Browser, nearest: Nearest) -> None:
        self.rows: dict[str, Row] = {}
        """By their titles."""
        self.about, self.loaded = "", Notifier()
        self._session, self._browser, self._nearest = session, browser, nearest
        for cause in browser.moved, session.selected, session.inputs_changed:
            cause.connect(self._load)

    def _load(self) -> None:
        if self._browser.page != "compare":
            return
        library, sense = self._session.library, Sense(under=self._nearest.sense.under)
        asked = (BY_LOOKS, False), (sense, False), (sense, True)
        queries = [self._nearest.query(*each) for each in asked]
        self._session.queries.submit(
            lambda _: ([query() for query in queries], bool(library.last_training())),
            lambda found: self._found(*found, sense),
            failed=lambda error: self._show({}, explain(error)),
            key="compare",
        )

    def _found(self, found: list[Neighbours], is_trained: bool, sense: Sense) -> None:
        catalog, (_, trained, reranked) = self._session.catalog, found
        before, after = ([each.id for each in one.neighbours] for one in found[:2])
        first, second = _before_and_after(catalog, before, after, trained.tags)
        if not (is_trained or sense.under):
            second = second._replace(note="Nothing has been trained yet: press Train")
        third = as_found(catalog, reranked, trained.tags)
        if timing := reranked.timing:
            third = third._replace(note=f"{third.note}, with {timing.method}")
        title = f"By {shown(sense.under)}" if sense.under else "Trained"
        own = catalog.carried_by(self._session.anchor or 0)
        has, likely = (
            [t for t in trained.tags if t in own],
            [t for t in trained.tags if t not in own],
        )
        about = "  ·  ".join(filter(None, [_listed("Tagged", has), _listed("Probably", likely)]))
        self._show({"By looks alone": first, title: second, "Re-ranked": third}, about)

    def _show(self, rows: dict[str, Row], about: str) -> None:
        self.rows, self.about = rows, about
        self.loaded()


def example_rows(catalog: Catalog, example: BeforeAndAfter) -> tuple[dict[str, Row], str]:
    """Return the rows of a photo that training held out, and what to say of it."""
    tags = catalog.carried_by(example.photo)
    before, after = (
        [p for p in each if p in catalog.photos] for each in (example.before, example.after)
    )
    first, second = _before_and_after(catalog, before, after, tags)
    return {"By looks alone": first, "Trained": second}, _listed("Hidden from training:", tags)


def _before_and_after(
    catalog: Catalog, before: Sequence[int], after: Sequence[int], tags: Collection[str]
) -> tuple[Row, Row]:
    marks = [arrow(before.index(p) - at) if p in before else "new" for at, p in enumerate(after)]
    new = len({*after[:_FIRST]} - {*before[:_FIRST]})
    note = f"Brought {new} into the first {len(after[:_FIRST])}" if new else ""
    unmarked = row_of(catalog, before, tags, [""] * len(before), "")
    return unmarked, row_of(catalog, after, tags, marks, note if any(marks) else "Kept this order")


def _listed(start: str, tags: list[str]) -> str:
    return f"{start} {', '.join(parse_tag(tag)[-1] for tag in tags)}" if tags else ""
