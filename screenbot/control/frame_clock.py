"""When a game that runs at 60 frames a second reads its keys.

A tap that is sent at any time must outlast a frame by more than the delays on its way. One that is
sent well between two readings needs no margin, and is safer too.
"""

import cmath
import math
from collections import deque
from statistics import median_low

FRAME = 1 / 60  # seconds
CHANGES, ANSWERS = 240, 60  # that are remembered
LEAST_CHANGES, LEAST_ANSWERS = 20, 12
COHERENCE = 2.2  # of the changes' phases, in times what chance gives a game at another rate
PHASES = 16  # at which a reading is sought
MISFITS = 0.25  # the share of answers that the best may leave unexplained
LEAD = 0.8  # frames before a reading. A key can only be late, so it goes early


class FrameClock:
    """Finds the frames from when the screen changes, and the readings from how soon keys show."""

    def __init__(self) -> None:
        self._changes: deque[complex] = deque(maxlen=CHANGES)
        self._answers: deque[tuple[float, int]] = deque(maxlen=ANSWERS)
        """How far into a frame each key was sent, and how many frames later it showed."""
        self._shown: float | None = None
        self._reading: float | None = None
        """These two are phases, in frames. The second counts from the first."""

    @property
    def is_locked(self) -> bool:
        return self._shown is not None and self._reading is not None

    def saw_change(self, time: float) -> None:
        self._changes.append(cmath.rect(1, math.tau * time / FRAME))
        total, count = sum(self._changes), len(self._changes)
        is_clear = count >= LEAST_CHANGES and abs(total) > COHERENCE * math.sqrt(count)
        self._shown = cmath.phase(total) / math.tau if is_clear else None

    def saw_answer(self, sent: float, shown: float) -> None:
        if self._shown is None:
            return
        frame, phase = divmod(sent / FRAME - self._shown, 1)
        self._answers.append((phase, round(shown / FRAME - self._shown - frame)))
        if len(self._answers) >= LEAST_ANSWERS:
            misfits = {n / PHASES: self._misfits(n / PHASES) for n in range(PHASES)}
            fewest = min(misfits.values())
            best = sum(cmath.rect(1, math.tau * p) for p, n in misfits.items() if n == fewest)
            is_fit = fewest <= MISFITS * len(self._answers)
            self._reading = cmath.phase(best) / math.tau if is_fit else None

    def slot(self, time: float) -> float:
        """The nearest moment that is safe for a key, or `time` itself if none is known."""
        if self._shown is None or self._reading is None:
            return time
        phase = self._shown + self._reading - LEAD
        return (round(time / FRAME - phase) + phase) * FRAME

    def _misfits(self, reading: float) -> int:
        """A key that is sent after the reading shows one frame later."""
        delays = [frames - (phase > reading) for phase, frames in self._answers]
        return len(delays) - delays.count(median_low(delays))
