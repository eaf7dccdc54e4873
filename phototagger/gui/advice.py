"""The suggestions for a selection, with what to say about them. This runs on the query thread."""

from typing import NamedTuple

from phototagger.core.progress import quiet
from phototagger.core.records import Suggestion
from phototagger.finding.neighbours import Reranker
from phototagger.gui.preferences import Preferences
from phototagger.snapshot.index import Index
from phototagger.suggesting import names
from phototagger.suggesting.suggester import suggest, suggester_for

MOST_SUGGESTIONS = 9
_NAMES_WORTH_WAITING_FOR = 6


class Advice(NamedTuple):
    suggestions: list[Suggestion]
    voters: list[list[int]]
    note: str
    provisional: bool = False
    """Whether to ask again once the library changes."""


def advise(index: Index, photos: list[int], chosen: Preferences) -> Advice:
    if 0 < names.unread_names(index) <= _NAMES_WORTH_WAITING_FOR:
        names.read_names(index, quiet)

    def ask(reranker: Reranker | None) -> list[Suggestion]:
        suggester = suggester_for(index, chosen.paper_vote, True, reranker, chosen.voters)
        if len(photos) > 1:
            return suggester.suggest_jointly(photos)[:MOST_SUGGESTIONS]
        return suggest(index, suggester, photos, None, quiet)[0].suggestions[:MOST_SUGGESTIONS]

    space, catalog = index.space(), index.catalog()
    if not any(photo in space for photo in photos):
        return Advice([], [], "Suggestions follow once the import has described this.", True)
    found, note = ask(None), ""
    if chosen.rerank and len(photos) == 1:
        plain, found = found, ask(Reranker(chosen.device or None, chosen.paper_rerank))
        same = [each.tag for each in plain] == [each.tag for each in found]
        note = "Re-ranking left these tags as they were." if same else "Re-ranking changed these."
    if not found and catalog.decisions.tagged.any():
        note = f"No other tag reaches {catalog.settings.threshold:.0%}, the threshold in Settings."
    elif not found:
        note = "Tag a few photos, and suggestions for the others appear here."
    voters = [[*filter(None, map(catalog.photos.find, each.because))] for each in found]
    return Advice(found, voters, note, provisional=not found)
