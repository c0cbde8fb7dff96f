"""Plays against other snakes: finds ours, then searches once a tick and sends at most one key."""

from dataclasses import replace
from typing import Any

from screenbot.snake.rules import MOVES, Move
from screenbot.snake.screen.keys import Keys
from screenbot.snake.screen.ticks import TickLock
from screenbot.stages import KeyEvent, NoBoard, Phase, PilotOptions, Plan, Status
from screenbot.versus.registry import make_solver
from screenbot.versus.rules import Board, Rules
from screenbot.versus.screen.identity import Identity
from screenbot.versus.screen.profile import Timing, VersusProfile
from screenbot.versus.screen.sighting import VersusSighting
from screenbot.versus.screen.verdict import verdict
from screenbot.versus.solver import decide
from screenbot.versus.solvers.one_move import soundness

THINKING_SHARE = 0.05  # of a tick. The rest is left for the key to arrive in
LONGEST_THOUGHT = 0.01
STILL_TICKS, STILL_SECONDS = 4, 0.6  # snakes that have not moved for both have stopped
LONGEST_PAUSE = 5.0  # after which a stop is taken for a loss, so that the game is restarted
FIRST_NUDGE_SECONDS, NUDGE_SECONDS = 1.3, 0.5
NUDGE_ORDER = (0, 2, 1, 3)  # quarter turns: along the snakes first, since a turn may face a wall
PROBES_PER_LAYOUT = 8


class VersusPilot:
    def __init__(self, profile: VersusProfile, options: PilotOptions) -> None:
        self._solver = make_solver(options.solver)
        self._keys = Keys(profile.keys, profile.timing.hold_keys)
        self._ticks = TickLock(profile.timing.tick_ms and profile.timing.tick_ms / 1000)
        self._identity = Identity()
        self.status = Status()
        self._stepped: VersusSighting | None = None
        """The last sighting that showed a step."""
        self._sent: Move | None = None
        """The key sent for the coming step."""
        self._overdue: Move | None = None
        """The key for the last step, if it did not show. It was lost, or it will land next."""
        self._looked = self._moved_at = 0.0
        self._nudge_at: float | None = None
        self._nudges = self._probes = 0

    def step(self, seen: VersusSighting | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        events = self._keys.release_if_stale(now)
        if isinstance(seen, VersusSighting) and seen.steps and seen is not self._stepped:
            self._observe(seen, captured)
            events += self._steer(seen, captured, now)
        self._looked = now
        self._notice_stop(now - self._moved_at)
        if isinstance(seen, NoBoard) or seen.moves or self._nudge_at is None:
            self._nudge_at, self._nudges = now + FIRST_NUDGE_SECONDS, 0
        elif now >= self._nudge_at and seen.board.snakes:
            events += self._nudge(seen, now)
        return events

    def interrupt(self) -> None:
        self._keys.release()
        self._ticks.release()
        self._sent = self._overdue = None

    def taught(self, profile: VersusProfile) -> VersusProfile:
        if not self._keys.are_proven:
            return profile
        timing = Timing(tick_ms=round(self._ticks.period * 1000, 1), hold_keys=self._keys.holds)
        return profile.changed(timing=timing, keys=dict(self._keys.layout))

    def _nudge(self, seen: VersusSighting, now: float) -> list[KeyEvent]:
        """Press a key, in case the game waits for one."""
        along = seen.rules.move_between(*seen.board.snakes[0].body[:2]) or Move.RIGHT
        turns = MOVES.index(along) + NUDGE_ORDER[self._nudges % len(MOVES)]
        self._sent = MOVES[turns % len(MOVES)]
        self._nudge_at, self._nudges = now + NUDGE_SECONDS, self._nudges + 1
        return self._keys.press(self._sent, now, None)

    def _observe(self, seen: VersusSighting, captured: float) -> None:
        keys = tuple(filter(None, (self._sent, self._overdue)))
        if self._stepped is None or seen.game != self._stepped.game:
            self._begin()
        self._stepped, self._moved_at = seen, captured
        self._ticks.tick(seen.steps, captured, self._looked)
        if seen.steps == 1:  # otherwise nobody can tell which step a key fell on
            self._identity.weigh(seen.moves, keys)
        self._check_key(seen)
        self._keep_score(seen)

    def _begin(self) -> None:
        """A new game, in which our snake may have any colour."""
        if self.status.phase in (Phase.PLAYING, Phase.PAUSED):
            self._set(phase=Phase.WON if self._verdict() is Phase.WON else Phase.LOST)
        self._identity, self._probes = Identity(), 0
        self.interrupt()

    def _check_key(self, seen: VersusSighting) -> None:
        sent, self._sent, self._overdue = self._sent, None, None
        ours = seen.moves.get(self._identity.us or "")
        if sent and ours and sent in ours[-seen.steps :]:
            self._keys.worked()
        elif sent and ours:
            self._keys.failed()
            self._overdue = sent
            self._set(missed_keys=self.status.missed_keys + 1)

    def _keep_score(self, seen: VersusSighting) -> None:
        """A life begins once our snake is known."""
        us, living = self._identity.us, self.status.phase in (Phase.PLAYING, Phase.PAUSED)
        if us is None:
            self._set(note="finding which snake obeys the keys", plan=Plan())
        elif seen.board.has(us):
            score = self.status.score * living + (us in seen.fed)
            self._set(phase=Phase.PLAYING, score=score, note=f"our snake is {us}")
        elif living:
            self._set(phase=Phase.LOST, note="", plan=Plan())

    def _steer(self, seen: VersusSighting, captured: float, now: float) -> list[KeyEvent]:
        us, headings = self._identity.us, {name: m[-1] for name, m in seen.moves.items() if m}
        if us is None:
            self._probes += 1
            if self._probes % PROBES_PER_LAYOUT == 0 and not self._keys.are_proven:
                self._keys.failed()
            self._sent = self._identity.probe(seen.rules, seen.board, headings)
        elif us in headings:
            move = self._choose(seen.rules, seen.board.seen_by(us))
            self._sent = None if move is headings[us] else move
        return self._keys.press(self._sent, now, captured) if self._sent else self._keys.release()

    def _choose(self, rules: Rules, board: Board) -> Move:
        # Sent again, a late key is ignored and a lost one is made good. Another would queue up.
        if self._overdue and soundness(rules, board, self._overdue) == 1:
            move, text = self._overdue, f"{self._overdue} again"
        else:
            seconds = min(LONGEST_THOUGHT, THINKING_SHARE * self._ticks.period)
            choice = decide(self._solver, rules, board, seconds)
            move, text = choice.move, f"{choice.move}, {choice.depth} turns ahead"
        cell = rules.neighbour(board.snakes[0].head, move)
        self._set(plan=Plan(move, text, (cell,) if rules.holds(cell) else ()))
        return move

    def _notice_stop(self, still: float) -> None:
        patience = max(STILL_SECONDS, STILL_TICKS * self._ticks.period)
        if self.status.phase is Phase.PLAYING and still > patience:
            self._set(phase=self._verdict(), note="the snakes have stopped")
            self.interrupt()
        elif self.status.phase is Phase.PAUSED and still > LONGEST_PAUSE:
            self._set(phase=Phase.LOST)

    def _verdict(self) -> Phase:
        us, seen, move = self._identity.us, self._stepped, self.status.plan.move
        return verdict(seen.rules, seen.board.seen_by(us), move) if us and seen else Phase.LOST

    def _set(self, **fields: Any) -> None:  # noqa: ANN401
        self.status = replace(self.status, **fields)
