"""Finding the folder of the library that holds the photos of a catalogue's folder."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from phototagger.core.files import File
from phototagger.core.tags import name_key
from phototagger.importing.catalogues.contradictions import confirms, contradiction
from phototagger.importing.catalogues.moves import Parts, split, widest
from phototagger.importing.catalogues.places import FileFinder
from phototagger.media.catalogues.manager import ForeignPhoto

_MOST_NAMESAKES = 20


class Lookalikes:
    def __init__(self, places: FileFinder) -> None:
        self._places = places

    def confirmed(
        self, folder: Parts, photos: Sequence[ForeignPhoto], least: float
    ) -> Parts | None:
        """Return the folder in which sizes or times confirm the most, and at `least` so many."""
        votes = Counter(
            place
            for photo in photos
            for place in {
                place
                for fact in (photo.size, *photo.times)
                for place, file in self._by_fact.get((name_key(photo.name), fact), ())
                if confirms(photo, file)
            }
        )
        return _best(folder, votes, least)

    def by_names(self, folder: Parts, photos: Sequence[ForeignPhoto]) -> Parts | None:
        """Return the folder that has most of these names, on files that could be these photos."""
        places = {
            place for each in photos[:3] for place in self._by_name.get(name_key(each.name), ())
        }
        if len(places) > _MOST_NAMESAKES:
            places = {place for place in places if widest(folder, split(place))[0] != folder}
        votes = Counter(
            {place: sum(self.holds(each, place) for each in photos) for place in places}
        )
        return _best(folder, votes, len(photos) / 2)

    def holds(self, photo: ForeignPhoto, place: str) -> bool:
        files = self._places.files(place, self._places.name(place, photo.name))
        return any(not contradiction(photo, file, moved=False) for file in files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for place, names in self._places.held.items():
            for name in names:
                found[name_key(name)].append(place)
        return found

    @cached_property
    def _by_fact(self) -> dict[tuple[str, object], list[tuple[str, File]]]:
        """Cameras use each name again, so a name alone would have too many files."""
        found: dict[tuple[str, object], list[tuple[str, File]]] = defaultdict(list)
        for place, names in self._places.held.items():
            for name, (file, *_) in names.items():
                taken = file.taken_at and file.taken_at.replace(microsecond=0)
                for fact in filter(None, (file.size, taken)):
                    found[name_key(name), fact].append((place, file))
        return found


def _best(folder: Parts, votes: Counter[str], least: float) -> Parts | None:
    """Of two copies, take the one whose path is more like the folder's, or else neither."""
    ranks = {
        split(place): (count, -len(widest(folder, split(place))[0]))
        for place, count in votes.items()
        if count >= least
    }
    highest = max(ranks.values(), default=None)
    best = [place for place, rank in ranks.items() if rank == highest]
    return best[0] if len(best) == 1 else None
