"""Stand-ins for other photo managers, which save what the real ones were seen to save.

Each keeps a catalogue of its own, and reads a file only when told to.
`python -m scripts.peers.round_trips` tries the real programs.
"""

import os
from xml.sax.saxutils import escape

from phototagger.media.metadata.fields import read_details
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.writing import embed_keywords
from phototagger.media.xmp import DIGIKAM, WRITTEN, Packet
from tests.media.samples import bag, languages, packet


class Peer:
    """It keeps names whole, in a sidecar or inside a photo."""

    def __init__(self, target, *tags):
        self.target, self.tags, self.details = target, set(tags), {}

    def read(self, source=None, *, clear=True):
        source = source or self.target
        found = {name for tag in read_keywords(source) for name in self.understood("|".join(tag))}
        self.tags = found if clear else self.tags | found
        self.details = read_details(source)
        return self

    def understood(self, tag):
        return [tag]

    def save(self, add=(), remove=(), **details):
        self.tags = self.tags - set(remove) | set(add)
        self.details |= details
        before = self.target.stat().st_mtime_ns if self.target.exists() else 0
        paths = [tuple(tag.split("|")) for tag in sorted(self.tags)]
        if self.target.suffix == ".xmp":
            self.target.write_bytes(self._sidecar(paths))
        else:
            old = [tag for tag in read_keywords(self.target) if tag not in paths]
            embed_keywords(self.target, paths, old, details=self.details)
        later = max(self.target.stat().st_mtime_ns, before + 1000)
        os.utime(self.target, ns=(later, later))
        return self

    def fields(self, paths):
        return {
            "dc:subject": sorted({name for path in paths for name in path}),
            "lr:hierarchicalSubject": ["|".join(path) for path in paths],
        }

    def _sidecar(self, paths):
        fields = [bag(name, *map(escape, its)) for name, its in self.fields(paths).items() if its]
        if caption := self.details.get("caption"):
            fields.append(languages("dc:description", default=caption))
        rating = f'xmp:Rating="{self.details.get("rating") or 0}"'
        return packet(*fields, attributes=f'xmlns:phototagger="{WRITTEN.namespace}" {rating}')


class Darktable(Peer):
    """4.2.1 drops all of a path from its first comma on, and leaves others' fields as they are."""

    def understood(self, tag):
        return [tag.split(",")[0]]

    def fields(self, paths):
        old = Packet(self.target.read_bytes() if self.target.exists() else packet())
        left = {f"{field.prefix}:{field.local}": old.values(field) for field in (DIGIKAM, WRITTEN)}
        return super().fields(paths) | left


class DigiKam(Peer):
    """7.9.0 takes every slash for a level, and writes only a path's last level as a keyword."""

    def understood(self, tag):
        return [tag.replace("/", "|")]

    def fields(self, paths):
        return super().fields(paths) | {
            "dc:subject": [path[-1] for path in paths],
            "digiKam:TagsList": ["/".join(path) for path in paths],
            "MicrosoftPhoto:LastKeywordXMP": ["/".join(path) for path in paths],
        }


class Splitter(Peer):
    """It keeps every piece between commas."""

    def understood(self, tag):
        return [piece.strip() for piece in tag.split(",")]
