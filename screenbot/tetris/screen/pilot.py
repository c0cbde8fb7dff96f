"""From sightings to keys. The play itself is in `flight`; this runs it, and keeps the score."""

from collections.abc import Sequence

from screenbot.stages import KeyEvent, NoBoard, Phase, PilotOptions, Status
from screenbot.tetris.screen.flight import Flight
from screenbot.tetris.screen.life import Life
from screenbot.tetris.screen.profile import TetrisProfile
from screenbot.tetris.screen.seat import Routine, Seat
from screenbot.tetris.screen.sighting import TetrisSighting

TORN_SECONDS = 0.025  # a picture that the rules cannot explain must outlast one display frame


class TetrisPilot:
    def __init__(self, profile: TetrisProfile, options: PilotOptions) -> None:
        self._seat, self._life = Seat(profile), Life()
        self._flight = Flight(self._seat, self._life, profile.rules, options)
        self._routine: Routine[None] | None = None
        self._doubted_since: float | None = None

    @property
    def status(self) -> Status:
        seat, life, flight = self._seat, self._life, self._flight
        note = life.note or ("" if flight.discovery.done else "trying keys to see what they do")
        counts, due = flight.tally.counts, seat.fingers.due
        return Status(life.phase, life.lines, flight.plan, seat.missed_keys, note, counts, due)

    def step(
        self, seen: TetrisSighting | NoBoard, captured: float, now: float
    ) -> Sequence[KeyEvent]:
        seat = self._seat
        seat.now = now
        if isinstance(seen, NoBoard):
            self._life.watch(seen, now)
            seat.fingers.forget()
            return ()
        if self._believable(seen, captured, now):
            seat.show(seen, captured)
        self._life.watch(seat.seen, now)
        if self._life.phase in (Phase.PLAYING, Phase.PAUSED):
            self._routine = self._routine or self._flight.run()
            next(self._routine)
        else:
            self._routine = None
            self._flight.stash.new_game()
            seat.fingers.stop()
        return seat.fingers.events(now)

    def _believable(self, seen: TetrisSighting, captured: float, now: float) -> bool:
        if seen.foreseen or seen is self._seat.seen:
            self._doubted_since = None
            return True
        if self._doubted_since is None:
            self._doubted_since = captured
        return now - self._doubted_since >= TORN_SECONDS

    def interrupt(self) -> None:
        self._seat.fingers.forget()
        self._routine = None

    def taught(self, profile: TetrisProfile) -> TetrisProfile:
        seat, flight = self._seat, self._flight
        rules = flight.descent.taught(seat.mechanics.taught(profile.rules))
        keys = {action.value: key for action, key in seat.keys.items()}
        return profile.changed(
            keys=keys if flight.discovery.done else {},
            rules=rules.model_copy(update={"tucks": flight.tucks}),
            timing=seat.gauge.taught(seat.pace.taught(profile.timing)),
        )
