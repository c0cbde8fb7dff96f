"""How fast keys can go. It tries faster while all goes well, and backs off when keys get lost."""

from collections import deque
from typing import NamedTuple

from screenbot.tetris.screen.profile import Timing


class Gear(NamedTuple):
    tap_ms: float
    overlap: bool


# A game that polls at 60 Hz needs a little over 17 ms. The slowest suit games that throttle input.
GEARS = (
    *(Gear(ms, True) for ms in (8, 19, 25, 34)),
    *(Gear(ms, False) for ms in (34, 50, 75, 110)),
)
SURE_TAP = 0.034
FIRST_TRIAL, LONGEST_WAIT, BACKOFF = 4, 600, 5  # clean bursts before a faster gear is tried
PROBATION = 12  # clean bursts, before a new gear is forgiven a miss
RECENT, TOO_MANY = 10, 3
HISTORY, NOISE_MARGIN = 60, 2.5  # bursts, and times the misses that a slower gear would have
PAUSE_STEP, PAUSE_GROWTH, PAUSE_DECAY, LONGEST_PAUSE = 0.03, 1.4, 0.95, 0.8
LATENCY_RISE, LATENCY_FALL, LONGEST_LATENCY = 0.3, 0.15, 0.5
SPARE_TIME = 0.05


class Pace:
    """The length of a tap, the delay of its effect, and the pause before a piece's first key."""

    def __init__(self, timing: Timing) -> None:
        self.latency = timing.latency_ms / 1000
        self.pauses = [timing.pause_after_drop_ms / 1000, timing.pause_after_clear_ms / 1000]
        """Before the first key for a piece. The index is whether rows were just cleared."""
        given = Gear(timing.tap_ms, timing.overlap)
        self._gears = sorted({*GEARS, given}, key=lambda gear: (gear.tap_ms, not gear.overlap))
        self._gear = self._gears.index(given)
        self._trial_after = [FIRST_TRIAL] * len(self._gears)
        if given == GEARS[1]:  # it was reached by trial, so the top gear has failed before
            self._trial_after[0] = LONGEST_WAIT
        self._clean, self._on_trial = 0, False
        self._proven = self._gear, self._on_trial, self.pauses.copy()
        """The gear and the pauses at the last move that worked."""
        self._misses: deque[bool] = deque(maxlen=RECENT)
        self._history = [deque[bool](maxlen=HISTORY) for _ in self._gears]
        """Each gear's misses."""
        self._false_starts = [deque[bool](maxlen=3), deque[bool](maxlen=3)]

    @property
    def tap(self) -> float:
        return self._gears[self._gear].tap_ms / 1000

    @property
    def overlap(self) -> bool:
        return self._gears[self._gear].overlap

    @property
    def slow(self) -> bool:
        return not self.overlap

    @property
    def patience(self) -> float:
        """How long after a key its effect can still be expected."""
        return 2 * self.latency + self.tap + SPARE_TIME

    def answered(self, seconds: float) -> None:
        gap = min(seconds, LONGEST_LATENCY) - self.latency
        self.latency += gap * (LATENCY_RISE if gap > 0 else LATENCY_FALL)

    def worked(self) -> None:
        self._misses.append(False)
        self._history[self._gear].append(False)
        self._clean += 1
        self._on_trial &= self._clean < PROBATION
        if self._gear and self._clean >= self._trial_after[self._gear - 1]:
            self._shift(-1)
        self._proven = self._gear, self._on_trial, self.pauses.copy()

    def fell_short(self) -> None:
        self._misses.append(True)
        self._history[self._gear].append(True)
        # Keys that are lost in slower gears too are not lost for being quick.
        slower = [sum(h) / len(h) for h in self._history[self._gear + 1 :] if len(h) >= RECENT]
        excused = int(NOISE_MARGIN * RECENT * min(slower, default=0))
        if sum(self._misses) >= (1 if self._on_trial else TOO_MANY) + excused:
            waited = self._trial_after[self._gear]
            self._trial_after[self._gear] = min(LONGEST_WAIT, waited * (2 if excused else BACKOFF))
            self._shift(1)

    def revert(self) -> None:
        """The latest misses were those of a game that got no keys."""
        self._gear, self._on_trial, pauses = self._proven
        self.pauses = pauses.copy()
        self._misses.clear()

    def overshot(self) -> None:
        """A key that is down for long repeats."""
        if self.tap > 2 * SURE_TAP:
            self._shift(-1)

    def started(self, after_clear: bool, missed: bool) -> bool:
        """Note how a piece's first keys went. True if a miss is put down to starting too soon."""
        history, pause = self._false_starts[after_clear], self.pauses[after_clear]
        too_soon = missed and not self._on_trial and (any(history) or pause > PAUSE_STEP)
        history.append(missed and not self._on_trial)
        if too_soon:
            pause = min(LONGEST_PAUSE, max(pause + PAUSE_STEP, pause * PAUSE_GROWTH))
        elif not missed:
            pause = max(0.0, pause * PAUSE_DECAY - 0.001)
        self.pauses[after_clear] = pause
        return too_soon

    def _shift(self, slower: int) -> None:
        self._gear = min(self._gear + slower, len(self._gears) - 1)
        self._clean, self._on_trial = 0, slower < 0
        self._misses.clear()

    def taught(self, timing: Timing) -> Timing:
        tap_ms, overlap = self._gears[self._gear + self._on_trial]
        drop, clear = (round(1000 * pause) for pause in self.pauses)
        learnt = {"tap_ms": tap_ms, "overlap": overlap, "latency_ms": round(1000 * self.latency)}
        pauses = {"pause_after_drop_ms": drop, "pause_after_clear_ms": clear}
        return timing.model_copy(update=learnt | pauses)
