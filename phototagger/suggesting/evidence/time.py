"""Photos that were taken at about the same time have the same tags."""

import numpy as np

from phototagger.algorithms.context import DAY, HOUR
from phototagger.core.arrays import Matrix
from phototagger.core.wording import counted
from phototagger.snapshot.contexts import Context
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence.source import Evidence, Reason, Source
from phototagger.suggesting.vote import Vote
from phototagger.suggesting.vote.nearness import Nearness

_UNITS = {"year": 365 * DAY, "month": 30 * DAY, "day": DAY, "hour": HOUR, "minute": 60, "second": 1}
_SAME_DAY = 12 * HOUR
_DOUBT = 0.3  # So that one photo of the day does not count as much as many.


def _distances(these: Context, those: Context) -> Matrix:
    return abs(these.time[:, None] - those.time)


def _words(photo: Context, other: Context) -> str:
    seconds = float(photo.time[0] - other.time[0])
    for unit, length in _UNITS.items():
        if abs(seconds) >= length:
            side = "after" if seconds > 0 else "before"
            return f"taken {counted(round(abs(seconds) / length), unit)} {side}"
    return "taken together with"


# The reach spans a night, so that a trip goes on the next day.
TIME = Nearness(_distances, (600, 3 * HOUR, 2 * DAY, 30 * DAY), 30 * HOUR, _words)


def _weigh(voters: Voters, vote: Vote) -> Evidence:
    """Tell a day that has tagged photos from one that has none: the vote alone is too timid."""
    times = voters.catalog.photos.contexts.all.time
    agree, differ = np.zeros((2, len(vote.shares)))
    for branch in vote.branches:
        if TIME in branch.ways:
            apart = abs(times[branch.nearest] - vote.question.context.time)
            near = np.nan_to_num(np.exp(-((apart / _SAME_DAY) ** 2))) * branch.whole
            near /= near.sum() + _DOUBT
            agree[branch.backed] = near @ (branch.says != 0)
            differ[branch.tags] = near.sum() - agree[branch.tags]
    terms = {"same_day": agree, "same_day_without": differ}
    return Evidence(terms, np.zeros(len(agree), bool), lambda tag: Reason("taken with"))


SAME_DAY = Source({"same_day": (0.0, 1.0), "same_day_without": (0.0, 1.0)}, _weigh)
