"""Plays Tetris from estimates, and learns the game's keys, rules and timing as it goes."""

from collections.abc import Sequence

from screenbot.control.key_map import GIVEN
from screenbot.core.stages import KeyEvent, Loss, NoBoard, Phase, PilotOptions, Status
from screenbot.tetris.screen.estimate import TetrisEstimate
from screenbot.tetris.screen.keys import DROPS, TURNS, USUAL_KEYS
from screenbot.tetris.screen.playing.controller import PieceController
from screenbot.tetris.screen.playing.life import LifeJudge
from screenbot.tetris.screen.playing.loss import LossJudge
from screenbot.tetris.screen.playing.observation import Observation
from screenbot.tetris.screen.profile import TetrisProfile

SURE_MARGIN = 5.0, 1.0  # log odds for a state to be acted on at once: amid clutter, and without
DOUBT_SECONDS = 0.04  # for which any other must last
SETTLED_PIECES = 4
GONE_SECONDS = 0.8  # without a board, which is longer than the effects of a drop
UNREAD_CHANGES, UNREAD_SECONDS = 8, 6.0  # of a board on which no piece has locked as aimed yet


class TetrisPilot:
    """Hands the estimates of a life that is under way to the controller."""

    def __init__(self, profile: TetrisProfile, options: PilotOptions) -> None:
        self._controller = PieceController(profile, options)
        self._life = LifeJudge(options.goal)
        self._view: Observation | None = None
        self._judge = LossJudge()
        self._loss: Loss | None = None
        self._newest: tuple[object, float] = None, 0.0
        """The tracker's latest state, and when it first showed."""
        self._pushed_at = self._shown_at = 0.0
        self._unread: list[float] = []
        """When the picture has changed, since a piece last showed."""
        self._was_interrupted = False

    @property
    def status(self) -> Status:
        controller, life = self._controller, self._life
        is_trying = not controller.discovery.is_done
        return Status(
            phase=life.phase,
            score=life.lines,
            plan=controller.plan,
            missed_keys=controller.steering.missed_keys,
            note=life.note or ("trying keys to see what they do" if is_trying else ""),
            counts=controller.tally.counts,
            details=self._details(),
            key_due=controller.keypad.due,
            is_hurried=controller.may_rush and life.phase is Phase.PLAYING,
            doubts_grid=self._doubts_grid(),
            news=self._news(is_trying),
            life=life.number,
            moved_at=life.moved_at,
            answered_at=controller.keypad.hearing.unanswered.answered_at,
            is_deaf=controller.keypad.hearing.is_deaf,
            loss=self._loss,
        )

    def step(
        self, seen: TetrisEstimate | NoBoard, captured: float, now: float
    ) -> Sequence[KeyEvent]:
        controller, life, keypad = self._controller, self._life, self._controller.keypad
        if self._was_interrupted:  # a game may stand still for as long as it has no keys
            life.moved_at, self._was_interrupted = now, False
        life.watch(seen, now, controller.pending_rows(self._view.seen) if self._view else 0)
        self._judge_loss()
        if isinstance(seen, TetrisEstimate) and seen.poses:
            self._unread.clear()
        elif captured not in self._unread[-1:]:
            self._unread = [*self._unread[:UNREAD_CHANGES], captured]
        if isinstance(seen, NoBoard):
            return self._hidden(now)
        self._shown_at = now
        view = self._observe(seen, captured, now)
        if keypad.hearing.is_deaf:
            controller.tally.forget(seen)
            keypad.pace.revert()
        if life.phase is Phase.PLAYING:
            controller.step(view)
        else:
            controller.abandon()
            if life.is_over:
                controller.queue.new_game()
                controller.tally.forget(seen)
                if not keypad.hearing.is_deaf:
                    keypad.hearing.unanswered.forgive()
        if any(keypad.scheduler.is_down(keypad.map.keys.get(action)) for action in DROPS):
            self._pushed_at = now
        events = keypad.events(now)
        for key in (event.key for event in events if event.down):
            action = next((name for name, own in keypad.map.keys.items() if own == key), None)
            self._judge.sent(action, view.seen, now)
        return events

    def interrupt(self) -> None:
        self._controller.abandon()
        self._controller.keypad.scheduler.forget()
        self._controller.keypad.hearing.unanswered.forgive()
        self._was_interrupted = True

    def taught(self, profile: TetrisProfile) -> TetrisProfile:
        controller, keypad = self._controller, self._controller.keypad
        is_seeking = profile.seek_keys or (controller.discovery.is_done and not profile.keys)
        rules = controller.descent.taught(controller.rules.taught(profile.rules))
        return profile.changed(
            keys=self._keys() if controller.discovery.is_done else profile.keys,
            seek_keys=is_seeking and not controller.discovery.is_complete,
            rules=controller.shortcuts.taught(rules),
            timing=controller.gravity.taught(keypad.pace.taught(profile.timing)),
        )

    def _judge_loss(self) -> None:
        if self._life.phase is Phase.LOST:
            self._loss = self._loss or self._judge.judge(has_topped_out=self._life.has_topped_out)
        elif self._loss:
            self._loss = None
            self._judge.new_game()

    def _observe(self, seen: TetrisEstimate, captured: float, now: float) -> Observation:
        controller, last = self._controller, self._view
        if last is None or _state(seen) != self._newest[0]:
            self._newest = _state(seen), captured
            controller.keypad.frames.saw_change(captured)
        captured = self._newest[1]
        is_sure = seen.is_crisp and seen.margin >= SURE_MARGIN[seen.is_clean]
        is_sure |= bool(last and _has_only_fallen(last.seen, seen))
        if last and _state(seen) == _state(last.seen):
            self._view = last._replace(seen=seen, now=now)
        elif last and not is_sure and now - captured < DOUBT_SECONDS:
            self._view = last._replace(now=now)
        else:
            is_same_piece = last and seen.locks == last.seen.locks and last.seen.poses
            is_pushed = captured < self._pushed_at + controller.keypad.pace.patience
            controller.gravity.watch(seen, captured, is_pushed or controller.is_dropping(seen))
            controller.tally.watch(seen, captured)
            self._judge.count(controller.tally.counts["misplaced"], controller.steering.odd_turns)
            if last:
                self._judge.watch(last.seen, seen, captured)
                drop_keys = set(map(controller.keypad.map.keys.get, DROPS))
                controller.keypad.hearing.watch(last.seen, seen, captured, drop_keys)
            self._view = Observation(seen, captured, now, bool(is_same_piece))
        return self._view

    def _hidden(self, now: float) -> list[KeyEvent]:
        """The loop lets go of all keys, so a move that was half sent is begun again."""
        controller, scheduler = self._controller, self._controller.keypad.scheduler
        is_gone = now - self._shown_at > GONE_SECONDS
        key = controller.discovery.take_back(self._shown_at, is_gone=is_gone)
        if key or scheduler.sending or scheduler.is_holding:
            controller.abandon()
        scheduler.forget()
        return [KeyEvent(key, down=True, undoes=True)] if key else []

    def _doubts_grid(self) -> bool:
        grid, unread = self._controller.tally.grid, self._unread
        is_unread = len(unread) > UNREAD_CHANGES and unread[-1] - unread[0] > UNREAD_SECONDS
        return grid.verdict is False or (is_unread and grid.value <= 0)

    def _details(self) -> dict[str, object]:
        queue, seen = self._controller.queue, self._view and self._view.seen
        shown = (queue.coming(seen), queue.held(seen)) if seen else ()
        return self._controller.tally.details(*shown)

    def _pieces(self) -> int:
        return self._controller.tally.counts["pieces"]

    def _keys(self) -> dict[str, str]:
        keys = self._controller.keypad.map.keys
        usual = {action: keys[action] for action in USUAL_KEYS if action in keys}
        rare = self._controller.keypad.rare
        return usual | {
            name: key for name, key in rare.keys.items() if rare.odds(key, name) >= GIVEN
        }

    def _news(self, is_trying: bool) -> str:
        discovery = self._controller.discovery
        if is_trying and (wrong := discovery.wrong_keys):
            return f"The key {wrong[0]} does not do what it was said to. Trying the usual keys."
        # The way in which a key turns is known only once some pieces have been played.
        if is_trying or not discovery.has_searched or self._pieces() < SETTLED_PIECES:
            return ""
        if not any(map(self._controller.keypad.has, TURNS)):
            return "None of the usual keys turns the piece. Give the game's keys with --keys."
        return "Keys: " + ",".join(f"{action}={key}" for action, key in self._keys().items())


def _state(seen: TetrisEstimate) -> object:
    return seen.locks, seen.stack, seen.poses


def _has_only_fallen(before: TetrisEstimate, after: TetrisEstimate) -> bool:
    return before.stack == after.stack and bool(before.pose and after.pose_at(before.pose))
