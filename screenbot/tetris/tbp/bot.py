"""The bot's side of the conversation."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from pydantic import ValidationError

from screenbot.core.errors import BadInput
from screenbot.tetris.pieces import Piece
from screenbot.tetris.rules import (
    GUIDELINE,
    Outcome,
    Placement,
    Reach,
    Spin,
    State,
    lock,
    swap_piece,
)
from screenbot.tetris.solvers.ladder import make_solver, warm_up
from screenbot.tetris.tbp.messages import Location, Move, NewPiece, Play, Randomizer, Start

Message = dict[str, Any]
DROPS_ONLY = replace(GUIDELINE, reach=Reach.DROPS)


class Refusal(Exception):
    """A message that cannot be acted on. The position stays as it was."""

    def __init__(self, reason: str, detail: str) -> None:
        self.reply = {"type": "error", "reason": reason, "detail": detail}


@dataclass(slots=True)
class Table:
    """The position between `start` and `stop`."""

    now: Outcome
    bag: Counter[Piece]
    refill: Counter[Piece]

    @classmethod
    def of(cls, start: Start) -> "Table":
        now = Outcome(
            start.stack(), tuple(start.queue), start.hold, lines=0, attack=0, combo=start.combo,
            back_to_back=start.back_to_back, topped_out=False,
        )  # fmt: skip
        bag, refill = (start.randomizer or Randomizer()).bags()
        return cls(now, bag or refill, refill)

    def state(self) -> State | None:
        return self.now.next_state(bag=frozenset(self.bag or Piece)) if self.now.queue else None

    def add(self, piece: Piece) -> None:
        self.now = self.now._replace(queue=(*self.now.queue, piece))
        self.bag = self.bag - Counter([piece]) or self.refill

    def play(self, move: Move) -> None:
        state, piece, cells = self.state(), move.location.type, move.location.cells()
        if not state or piece not in (state.piece, swap_piece(GUIDELINE, state)):
            raise Refusal("invalid_move", f"{piece} is neither the next piece nor one from hold.")
        if not state.board.fits(cells):
            raise Refusal("invalid_move", "The piece overlaps the stack or leaves the board.")
        placement = Placement(piece, cells, (), piece != state.piece, Spin[move.spin.upper()])
        self.now = lock(GUIDELINE, state, placement)


class Bot:
    def __init__(self, solver: str = "best", move_ms: float | None = None) -> None:
        self._name, self._solver = solver, make_solver(solver, move_ms=move_ms)
        self._fallback = make_solver()
        self._table: Table | None = None

    def converse(self, lines: Iterable[bytes]) -> Iterator[Message]:
        """Each reply as soon as it is due, until `quit` or the end of `lines`."""
        yield {
            "type": "info",
            "name": f"screenbot {self._name}",
            "version": version("screenbot"),
            "author": "screenbot",
            "features": ["randomizer"],
        }
        for line in filter(bytes.strip, lines):
            try:
                message = _parse(line)
                if message["type"] == "quit":
                    return
                if reply := self._answer(message):
                    yield reply
            except Refusal as refusal:
                yield refusal.reply
            except ValidationError as error:
                first = error.errors()[0]
                place = ".".join(map(str, (message["type"], *first["loc"])))
                yield Refusal("malformed_message", f"{place}: {first['msg']}.").reply
            except BadInput as error:
                yield Refusal("solver_failed", str(error)).reply

    def _answer(self, message: Message) -> Message | None:
        match message["type"]:  # the protocol says to ignore any other type
            case "rules":
                warm_up(self._name)
                warm_up()
                return {"type": "ready"}
            case "start":
                self._table = Table.of(Start.model_validate(message))
            case "stop":
                self._table = None
            case "new_piece":
                piece = NewPiece.model_validate(message).piece
                if self._table:  # one may be on its way as a game stops
                    self._table.add(piece)
            case "play":
                move = Play.model_validate(message).move
                self._started().play(move)
            case "suggest":
                return {"type": "suggestion", "moves": self._moves(self._started().state())}
        return None

    def _started(self) -> Table:
        if not self._table:
            raise Refusal("not_started", "There is no position yet. Send `start` first.")
        return self._table

    def _moves(self, state: State | None) -> list[Message]:
        """The solver's choice, then a plain drop in case the front end cannot make the first."""
        if not state:
            return []
        chosen = self._solver.choose(GUIDELINE, state), self._fallback.choose(DROPS_ONLY, state)
        moves = [
            {"location": Location.of(each).model_dump(mode="json"), "spin": each.spin.name.lower()}
            for each in chosen
            if each
        ]
        return moves[:1] if moves[:1] == moves[1:] else moves


def _parse(line: bytes) -> Message:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        raise Refusal("malformed_message", "Each line must be JSON in UTF-8.") from None
    if not (isinstance(message, dict) and isinstance(message.get("type"), str)):
        raise Refusal("malformed_message", 'A message must be an object with a "type".')
    return message
