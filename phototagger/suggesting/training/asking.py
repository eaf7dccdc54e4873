"""Putting many questions to the same voters."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain, islice
from typing import TypeVar

from phototagger.core.progress import Progress
from phototagger.core.workers.threads import in_blocks
from phototagger.snapshot.voters import Voters

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Among so many voters, most of a vote is large arrays, which give up the GIL. The rest is Python,
# so a third thread would only keep the window waiting.
_WORTH_TWO_THREADS = 30_000
_A_BLOCK = 4


def answers(
    voters: Voters,
    ask: Callable[[Voters, Item], Answer],
    items: Sequence[Item],
    stage: str,
    progress: Progress,
) -> Iterator[Answer]:
    """Yield the answer for each item, in order."""

    def ask_some(block: slice) -> list[Answer]:
        (own := copy(voters)).memory = voters.memory.copy()  # It remembers the last question.
        return [ask(own, item) for item in items[1:][block]]

    progress(stage, 0, len(items))
    found: Iterator[Answer] = (ask(voters, item) for item in items)
    if len(voters.eligible) > _WORTH_TWO_THREADS:
        # The first answer comes alone, and derives what all the others need.
        rest = in_blocks(ask_some, len(items) - 1, _A_BLOCK, most=2)
        found = chain(islice(found, 1), chain.from_iterable(rest))
    for done, answer in enumerate(found, 1):
        progress(stage, done, len(items))
        yield answer
