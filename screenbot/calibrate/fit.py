"""From frames to a profile, asking nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from screenbot.core.devices import Frame
from screenbot.core.errors import BadInput, Unsure
from screenbot.core.geometry import Box, Grid
from screenbot.core.profile import Board
from screenbot.core.stages import Game, ProfileT
from screenbot.vision.frames import BLACK_SCREEN, is_black
from screenbot.vision.locate import NO_CELLS, Evidence, Sizes, find_boards, refine
from screenbot.vision.locate.refine import loosely_meant
from screenbot.vision.outline import learn_edges

REGION_SLACK = 4  # pixels: a region is right only to within a few
MOST_BOARDS = 3  # that the game is asked to learn
WEAKEST_SHARE = 0.4  # of the best board's score: below it, a board is a preview or a logo
REFINING_SUPPORT = 3.0  # with less, the pictures have nothing to add to a given box
OVERRULING_SUPPORT = 30.0  # what the pictures need before they may contradict a person
OVERRULING_RATIO = 3.0


@dataclass(frozen=True, slots=True)
class Hints:
    """What a person says about the board: its rough box, and its columns and rows."""

    region: Box | None = None
    size: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Guess:
    """A board that is worth trying, and the reason to doubt it, if any."""

    grid: Grid
    doubt: str | None = None
    rivals: tuple[Grid, ...] = ()
    """Other grids that fit nearly as well."""
    is_enclosed: bool = False
    """Whether all four of its edges show."""


def check_region(hints: Hints, bounds: Box, what: str) -> None:
    if hints.region and not bounds.grown(REGION_SLACK).contains(hints.region):
        raise BadInput(
            f"--region {hints.region} lies partly or wholly off {what}, which is "
            f"{bounds.width:.0f}x{bounds.height:.0f} from {bounds.left:.0f},{bounds.top:.0f}. "
            "Give left, top, width and height inside it, or leave --region out."
        )


def best_guess(game: Game[Any, Any], frames: Sequence[Frame], hints: Hints) -> Grid | None:
    """The likeliest board, however weak the evidence."""
    found = _guesses_in(game, frames, hints)
    return found[0].grid if found else None


def fit(
    game: Game[ProfileT, Any],
    frames: Sequence[Frame],
    base: ProfileT,
    hints: Hints,
    tell: Callable[[str], None] = lambda _: None,
) -> ProfileT:
    """`base` with the board that `frames` show and its looks. Raises `Unsure`."""
    if all(map(is_black, frames)):
        raise Unsure(BLACK_SCREEN)
    return first_learnt(game, _guesses_in(game, frames, hints), base, lambda _: [frames], tell)


def _guesses_in(game: Game[Any, Any], frames: Sequence[Frame], hints: Hints) -> list[Guess]:
    if len(frames) > 1:
        return guesses(game, Evidence.of(frames), hints)
    found, by_tiles = (
        guesses(game, evidence, hints, frames[0].box)
        for evidence in (Evidence.of(frames), Evidence.of_tiles(frames[0]))
    )
    best = sorted(by_tiles[:1] + found[:1], key=lambda guess: guess.doubt is not None)
    # No more evidence will come, so the game judges a framed board whose cells barely show.
    faint = [g for g in by_tiles[:1] if g.doubt == NO_CELLS and g.is_enclosed and not g.rivals]
    return best + [Guess(guess.grid) for guess in faint]


def first_learnt(
    game: Game[ProfileT, Any],
    found: Sequence[Guess],
    base: ProfileT,
    clips_of: Callable[[Grid], Iterable[Sequence[Frame]]],
    tell: Callable[[str], None] = lambda _: None,
) -> ProfileT:
    """The first board that is beyond doubt and that behaves like the game in one of its clips."""
    doubts = []
    for guess in found:
        if guess.doubt:
            doubts.append(guess.doubt)
            continue
        for clip in clips_of(guess.grid):
            try:
                learnt = game.learn(clip, base.changed(board=Board.of(guess.grid)), ())
            except Unsure as doubt:
                doubts.append(str(doubt))
                continue
            for other in found:
                if other is not guess and not other.doubt and _is_twin(other.grid, guess.grid):
                    tell(
                        f"There is also {other.grid}. For that one, give --region {other.grid.box}"
                    )
            return with_edges(learnt, clip)
    raise Unsure(doubts[0] if doubts else NO_CELLS)


def _is_twin(grid: Grid, chosen: Grid) -> bool:
    """Whether it is another board, and not a preview or the same one read anew."""
    is_apart = not grid.box.contains(Box(*chosen.box.centre, 0, 0))
    return is_apart and 2 * grid.cols * grid.rows >= chosen.cols * chosen.rows


def with_edges(profile: ProfileT, frames: Sequence[Frame]) -> ProfileT:
    return profile.changed(edges=learn_edges(frames, profile.grid))


def guesses(
    game: Game[Any, Any], evidence: Evidence, hints: Hints, still: Box | None = None
) -> list[Guess]:
    """The boards that are worth trying, best first. `still` is the box of a lone screenshot."""
    size = hints.size or (game.usual_size if game.is_turn_based else None)
    sizes = Sizes(game.usual_size, size)
    if game.is_turn_based:
        evidence = Evidence.of_tiles(Frame(evidence.background, origin=evidence.origin))
    if hints.region is None:
        found = _unaided(evidence, sizes, still)
        return [Guess(guess.grid) for guess in found] if game.is_turn_based else found
    if size is None:
        return _in_region(evidence, hints.region, sizes)
    return _as_told(evidence, Grid(hints.region, *size), sizes)


def _unaided(evidence: Evidence, sizes: Sizes, still: Box | None) -> list[Guess]:
    """One guess for each place: a worse reading of the same cells is never a fallback."""
    boards = find_boards(evidence, sizes)
    # The picture's own edges mark no board, so the page around a small one is no larger one.
    wholes = [board for board in boards if still and not board.grid.box.grown(2).contains(still)]
    boards = [board for board in boards if not any(map(board.is_part_of, wholes))]
    places = [
        board
        for rank, board in enumerate(boards)
        if not any(board.overlaps(better.grid.box) for better in boards[:rank])
        and (rank == 0 or board.score > WEAKEST_SHARE * boards[0].score)
    ]
    return [
        Guess(board.grid, board.doubt(boards), board.rivals(boards), not board.open_sides)
        for board in places[:MOST_BOARDS]
    ]


def _in_region(evidence: Evidence, region: Box, sizes: Sizes) -> list[Guess]:
    """A board that the region nearly fits, else the cells that fill it, else one it meets."""
    refined = refine(evidence, region, sizes)
    boards = [board for board in find_boards(evidence, sizes) if board.overlaps(region)]
    if meant := loosely_meant(evidence, region, refined, boards):
        return [Guess(meant.grid, meant.doubt(boards))]
    if refined and refined.doubt() is None:
        return [Guess(refined.grid)]
    if boards and boards[0].doubt(boards) is None:
        return [Guess(boards[0].grid)]
    unclear = f"The cells in {region} cannot be counted yet. Let the game run, or give --grid."
    return [Guess(refined.grid, refined.doubt() if refined.rival else unclear)] if refined else []


def _as_told(evidence: Evidence, told: Grid, sizes: Sizes) -> list[Guess]:
    """A person's word stands, to within a few pixels, unless the pictures plainly deny it."""
    refined = refine(evidence, told.box, sizes)
    counted = refine(evidence, told.box, Sizes(sizes.usual))
    if refined is None:
        return [Guess(told)]
    boards = [board for board in find_boards(evidence, sizes) if board.overlaps(told.box)]
    meant = loosely_meant(evidence, told.box, refined, boards)
    if meant and not meant.doubt(boards) and meant.support > refined.support:
        return [Guess(meant.grid), Guess(told)]
    if counted and counted.support > max(OVERRULING_SUPPORT, OVERRULING_RATIO * refined.support):
        doubt = (
            f"The cells in {told.box} look like {counted.grid.cols}x{counted.grid.rows} at "
            f"{counted.grid.box}, not {told.cols}x{told.rows}. Check --grid and --region, or "
            "leave them out."
        )
        return [Guess(refined.grid, doubt)]
    return (
        [Guess(refined.grid), Guess(told)] if refined.support >= REFINING_SUPPORT else [Guess(told)]
    )
