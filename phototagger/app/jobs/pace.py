"""The time that a stage of a job has left, from how it has gone lately."""

from collections import deque

_SECONDS_REMEMBERED = 600
_LONGEST_SILENCE = 30  # Seconds. A job reports more often, so the computer was asleep.
_LEAST_SECONDS, _LEAST_ITEMS = 3, 40


class Pace:
    def __init__(self) -> None:
        self._stage = ""
        self._asked_at = self._clock = 0.0
        self._marks: deque[tuple[float, int]] = deque(maxlen=_SECONDS_REMEMBERED)
        """The clock and what was done, about once a second."""

    def seconds_left(self, stage: str, done: int, total: int, now: float) -> float | None:
        """Return None until there is enough to go by."""
        self._clock += min(now - self._asked_at, _LONGEST_SILENCE)
        self._asked_at, marks = now, self._marks
        if stage != self._stage or not marks or not 0 < marks[-1][1] <= done:
            self._stage = stage
            marks.clear()  # Before the first item is done, the workers are only starting.
        if not marks or self._clock - marks[-1][0] >= 1:
            marks.append((self._clock, done))
        spent, made = self._clock - marks[0][0], done - marks[0][1]
        if spent < _LEAST_SECONDS or not 0 < min(total / 20, _LEAST_ITEMS) <= made:
            return None
        return spent * (total - done) / made


def in_words(seconds: float) -> str:
    """Round to what an estimate can stand behind."""
    if seconds < 55:
        return f"{max(round(seconds / 5), 1) * 5} s"
    if seconds < 55 * 60:
        return f"{round(seconds / 60)} min"
    hours, minutes = divmod(round(seconds / 600) * 10, 60)
    return f"{hours} h {minutes} min" if minutes and hours < 10 else f"{round(seconds / 3600)} h"
