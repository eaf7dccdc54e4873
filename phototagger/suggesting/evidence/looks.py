"""Photos that look alike have the same tags."""

import numpy as np

from phototagger.snapshot.decisions import row
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence.source import Evidence, Source
from phototagger.suggesting.vote import Vote

_PRIOR_UNTAGGED = 30  # Added to the tagged photos, so that a few cannot make a tag seem universal.


def _weigh(voters: Voters, vote: Vote) -> Evidence:
    decisions, complete = voters.catalog.decisions, voters.complete_examples.copy()
    complete[row(decisions.yes, vote.photo)] -= decisions.complete[vote.photo]
    rate = np.maximum(
        vote.examples / max(len(voters.space.ids), 1),
        (complete + 0.5) / (len(voters.complete) + _PRIOR_UNTAGGED),
    )
    share, supported = np.clip(vote.shares, 0, 1), np.zeros(len(rate), bool)
    supported[vote.backed] = True
    terms = {
        "intercept": np.ones_like(share),
        "vote": share,
        "vote_cubed": share**3,
        "log_vote": np.log(share + 0.02),
        "log_rate": np.log(rate),
    }
    return Evidence(terms, supported, vote.backers)


LOOKS = Source(
    {
        "intercept": (0.6, 1.5),  # Of the whole fit, and here because every library has looks.
        "vote": (3.0, 1.5),
        "vote_cubed": (0.0, 1.5),
        "log_vote": (1.2, 0.5),
        "log_rate": (0.4, 0.3),
    },
    _weigh,
)
