"""Plays against other snakes: finds ours, then searches once a tick and sends at most one key."""

from dataclasses import dataclass

from screenbot.control.keys import KeyFinder, layouts_of
from screenbot.control.lifecycle import LifeCycle
from screenbot.core.stages import Cause, KeyEvent, Loss, NoBoard, Phase, PilotOptions, Plan, Status
from screenbot.snake.rules import MOVES, Move
from screenbot.tracking.ticks import TickEstimator
from screenbot.versus.rules import Board, Rules, safe_moves
from screenbot.versus.screen.estimate import VersusEstimate
from screenbot.versus.screen.identity import Identity
from screenbot.versus.screen.profile import Timing, VersusProfile
from screenbot.versus.screen.verdict import verdict
from screenbot.versus.solver import decide
from screenbot.versus.solvers.ladder import make_solver
from screenbot.versus.solvers.one_move import soundness


@dataclass(frozen=True)
class PilotParameters:
    """How long to think and to wait, and how to try keys."""

    thinking: float = 0.05  # ticks. The rest is left for the key to arrive in
    longest_thought: float = 0.01  # seconds
    longest_pause: float = 5.0  # seconds after which a stop is a loss, so that the game restarts
    nudge_pause: float = 0.5  # seconds
    nudges: tuple[int, ...] = (0, 2, 1, 3)  # quarter turns: along first, as a turn may face a wall
    probes: int = 8  # steps in which no snake obeys, before other keys are tried


PILOT = PilotParameters()


class VersusPilot:
    """Starts each game, steers our snake once it is known, and judges how the game ended."""

    def __init__(self, profile: VersusProfile, options: PilotOptions) -> None:
        timing, layouts = profile.timing, layouts_of(profile)
        self._solver = make_solver(options.solver)
        self._keys = KeyFinder(layouts, timing.hold_keys)
        self._clock = TickEstimator(timing.tick_ms and timing.tick_ms / 1000)
        self._life, self._identity = LifeCycle(), Identity()
        self._plan, self._note = Plan(), ""
        self._stepped: VersusEstimate | None = None
        """The last estimate that showed a step."""
        self._sent: Move | None = None
        """The key sent for the coming step."""
        self._overdue: Move | None = None
        """The key for the last step, if it did not show. It was lost, or it will land next."""
        self._loss: Loss | None = None
        """What a loss on the coming step would be put down to."""
        self._steps = self._probes = self._missed = 0

    @property
    def status(self) -> Status:
        return Status(
            *(self._life.phase, self._life.score, self._plan, self._missed, self._note),
            life=self._life.number,
            moved_at=self._clock.ticks.latest,
            answered_at=self._keys.unanswered.answered_at,
            is_deaf=self._keys.is_deaf,
            loss=self._loss,
        )

    def step(self, seen: VersusEstimate | NoBoard, captured: float, now: float) -> list[KeyEvent]:
        events = self._keys.release_if_stale(now)
        if isinstance(seen, VersusEstimate) and seen.steps and seen is not self._stepped:
            self._observe(seen, captured)
            events += self._steer(seen, captured, now)
        self._notice_stop(now - self._clock.ticks.latest)
        if isinstance(seen, NoBoard) or seen.moves or not seen.board.snakes:
            self._life.should_nudge(False, now, PILOT.nudge_pause)
        elif self._life.should_nudge(True, now, PILOT.nudge_pause):
            if self._life.nudges == 1:
                self._keys.new_game()
            along = seen.rules.move_between(*seen.board.snakes[0].body[:2]) or Move.RIGHT
            turns = MOVES.index(along) + PILOT.nudges[(self._life.nudges - 1) % len(MOVES)]
            self._sent = MOVES[turns % len(MOVES)]
            events += self._keys.press(self._sent, now, None)
        return events

    def interrupt(self) -> None:
        self._keys.interrupt()
        self._sent = self._overdue = None

    def taught(self, profile: VersusProfile) -> VersusProfile:
        if not self._keys.is_proven:
            return profile
        tick_ms = round(self._clock.ticks.period * 1000, 1)
        timing = Timing(tick_ms=tick_ms, hold_keys=self._keys.holds)
        return profile.changed(timing=timing, keys=dict(self._keys.layout), seek_keys=False)

    def _observe(self, seen: VersusEstimate, captured: float) -> None:
        if self._life.is_replaced_by(seen.game):
            self._life.stopped(Phase.WON if self._verdict() is Phase.WON else Phase.LOST)
        if self._stepped and seen.game != self._stepped.game:  # ours may now have any colour
            self._identity, self._probes = Identity(), 0
            self._keys.new_game()
        self._stepped, self._steps = seen, self._steps + seen.steps
        self._clock.note(self._steps, captured)
        sent, overdue, self._overdue = self._sent, self._overdue, None
        if seen.steps == 1:  # otherwise nobody can tell which step a key fell on
            self._identity.weigh(seen.moves, tuple(filter(None, (sent, overdue))))
        if not self._identity.us and any(sent in moves[-1:] for moves in seen.moves.values()):
            self._keys.unanswered.forgive()  # that snake may be ours
        if sent and (ours := seen.moves.get(self._identity.us or "")):
            worked = sent in ours[-seen.steps :]
            self._keys.weigh(self._keys.way, worked=worked)
            self._overdue, self._missed = None if worked else sent, self._missed + (not worked)
        self._keep_score(seen)

    def _keep_score(self, seen: VersusEstimate) -> None:
        """A life begins once our snake is known."""
        us, life = self._identity.us, self._life
        if us is None:
            self._plan, self._note = Plan(), "finding which snake obeys the keys"
        elif seen.board.has(us):
            life.moved(seen.game, life.score * life.is_under_way + (us in seen.fed))
            self._note = f"our snake is {us}"
        elif life.is_under_way:
            life.stopped(Phase.LOST)
            self._plan, self._note = Plan(), ""

    def _steer(self, seen: VersusEstimate, captured: float, now: float) -> list[KeyEvent]:
        us, headings = self._identity.us, {name: m[-1] for name, m in seen.moves.items() if m}
        self._sent = None
        if us is None:
            self._probes += 1
            if self._probes % PILOT.probes == 0 and not self._keys.is_proven:
                self._keys.weigh(self._keys.way, worked=False)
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
            seconds = min(PILOT.longest_thought, PILOT.thinking * self._clock.ticks.period)
            choice = decide(self._solver, rules, board, seconds)
            move, text = choice.move, f"{choice.move}, {choice.depth} turns ahead"
        is_trapped = not safe_moves(rules, board)[0]
        self._loss = Loss(Cause.NO_SAFE_MOVE, "every way out was blocked") if is_trapped else None
        cell = rules.neighbour(board.snakes[0].head, move)
        self._plan = Plan(move, text, (cell,) if rules.holds(cell) else ())
        return move

    def _notice_stop(self, still: float) -> None:
        if self._life.phase is Phase.PLAYING and still > self._clock.ticks.longest_step:
            self._life.stopped(self._verdict())
            self._note, self._sent, self._overdue = "the snakes have stopped", None, None
        elif self._life.phase is Phase.PAUSED and still > PILOT.longest_pause:
            self._life.stopped(Phase.LOST)

    def _verdict(self) -> Phase:
        us, seen, move = self._identity.us, self._stepped, self._plan.move
        return verdict(seen.rules, seen.board.seen_by(us), move) if us and seen else Phase.LOST
