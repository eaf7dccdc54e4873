"""A provider that is the processor in disguise. It is apart so that a worker loads no more."""

import os
import time
from types import SimpleNamespace

import numpy as np

from phototagger.descriptors.providers.known import Provider
from phototagger.descriptors.weights.sessions import open_session

RUNS = []


class Card(Provider):
    """Its `name` says how it behaves."""

    def open(self, graph):
        if self.name == "crashes":
            os._exit(1)
        time.sleep(60 * (self.name == "hangs"))
        session = open_session(graph)

        def run(*arguments):
            RUNS.append(self.title)
            (vectors,) = session.run(*arguments)
            if self.name == "is unplugged" and len(RUNS) > 3:
                raise RuntimeError("The device\nwas removed")
            spoilt = self.name == "overflows" or (self.name == "overheats" and len(RUNS) > 3)
            return [vectors[:: -1 if self.name == "mixes" else 1] * (np.nan if spoilt else 1)]

        return SimpleNamespace(run=run)
