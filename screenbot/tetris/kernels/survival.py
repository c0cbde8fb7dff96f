"""Scores placements by weighted features, and searches ahead with those scores.

A score is a *reward* for the move plus a *value* for the board that it leaves. A line of play is
worth its rewards and its last value. Unknown pieces are averaged over, and later pieces are
straight drops. docs/tetris.md defines the features.
"""

import numpy as np

from screenbot.tetris.board import MAX_COLUMNS, SKY
from screenbot.tetris.kernels.base import (
    BOTTOMS,
    FROM_ABOVE,
    HEIGHTS,
    INDEX,
    KEYS,
    MASKS,
    MAX_MOVES,
    MOVE_FIELDS,
    NO_PIECE,
    PADDED,
    SHAPE,
    SPARE,
    WALL,
    WIDTHS,
    Ints,
    Record,
    Records,
    X,
    Y,
    bit_count,
    bit_length,
    inlined,
    inner,
    kernel,
    plain,
)
from screenbot.tetris.rules import COMBO_ATTACK, PERFECT_CLEAR_ATTACK, ROW_ATTACK

FEATURES = (
    "landing_height", "eroded_cells", "row_transitions", "column_transitions", "holes", "wells",
    "shafts", "hole_depth", "rows_with_holes", "diversity", "pillars", "keys", "outwards",
    "overflow",
)  # fmt: skip
MAX_BEAM = 64
ALL_PIECES = 0b1111111
PILLAR_DEPTH = 3
HOPELESS = -1e12
SAME_SCORE = 1e-7

SEARCH = np.dtype(
    [
        *((name, "f8") for name in FEATURES),
        ("board", "i8", PADDED),
        ("width", "i8"),
        ("ceiling", "i8"),  # a piece that reaches higher overflows
        ("drops", "i8", (7, 4 * MAX_COLUMNS, MOVE_FIELDS)),
        ("drop_counts", "i8", 7),
        # The effort: see `solvers.survival.Effort`.
        *((name, "i8") for name in ("beam", "finalists", "replies", "wary", "alarmed")),
        *((name, "f8") for name in ("margin", "slack")),
        # Scratch. `left_*[x]` sums up the columns before x, and `right_*[x]` those from x on.
        ("left_value", "f8", PADDED + 1),
        *((name, "i8", PADDED + 1) for name in ("left_marks", "right_marks", "heights")),
        *((name, "i8", PADDED + 1) for name in ("left_full", "right_full")),
        ("cleared", "i8", PADDED),
        ("scores", "f8", MAX_MOVES),
    ]
)
NODE = np.dtype(
    [
        ("board", "i8", PADDED),
        ("rewards", "f8"),
        ("spare", "i8"),
        ("first", "i8"),  # the index of the move that began this line
        # The shortlist of the next level. These fields belong to its slot, not to the board above.
        ("score", "f8"),
        ("parent", "i8"),
        ("piece", "i8"),
        ("move", "i8"),
    ]
)
TALLY = np.dtype(
    [(name, "i8") for name in ("pieces", "lines", "attack", "keys", "offered", "combo")]
    + [("back_to_back", "?")]
)


@inlined
def _survey(s: Record, board: Ints, first: int, last: int) -> tuple[float, int]:
    """The part of the value that adds up over columns, and marks for the part that does not.

    The marks have a bit for each row with a hole, and from bit SKY one for each step in height.
    """
    gaps = roofs = holes = buried = wells = shafts = pillars = marks = 0
    left, column = board[first - 1 & INDEX], board[first & INDEX]
    left_height = bit_length(left)
    for x in range(first, last + 1):
        right, height = board[x + 1 & INDEX], bit_length(column)
        covered = ~column & ((1 << height) - 1)
        gaps += bit_count(left & ~column)
        roofs += bit_count(column & covered << 1)
        holes += bit_count(covered)
        buried += bit_count(column & (column + 1))
        marks |= covered | (1 << SKY + 5) >> min(np.uint64(height - left_height + 2), np.uint64(5))
        walled = left & right & ~column
        while True:  # once without a test, since most columns have one shaft or none
            top = bit_length(walled)
            floor = bit_length(column & ((1 << top) - 1))
            depth = top - floor
            shafts += depth * (depth + 1)
            pillars += max(0, depth - PILLAR_DEPTH + 1)
            walled &= (1 << floor) - 1
            if not walled:
                break
        if s.wells:
            walled = left & right & ~column
            while walled:  # each pass counts the well cells that have one more empty cell below
                wells += bit_count(walled)
                walled = walled >> 1 & ~column
        left, column, left_height = column, right, height
    value = (
        s.row_transitions * (2 * gaps)
        + s.column_transitions * (2 * roofs + last + 1 - first)
        + s.holes * holes
        + s.hole_depth * buried
        + s.wells * wells
        + s.shafts * (shafts >> 1)
        + s.pillars * pillars
    )
    return value, marks


@inlined
def _value(s: Record, summed: float, marks: int) -> float:
    rows, steps = bit_count(marks & WALL), bit_count(marks >> SKY + 1)
    return float(summed + s.rows_with_holes * rows + s.diversity * steps)


@inlined
def _reward(s: Record, shape: int, x: int, y: int, keys: int, full: int) -> float:
    reward = s.landing_height * (y + (HEIGHTS[shape] - 1) / 2) + s.keys * keys
    if s.outwards:
        for k in range(4):
            reward += s.outwards * bit_count(MASKS[shape, k]) * abs(x + k - (s.width + 1) / 2) / 4
    if full:
        own = 0
        for k in range(4):
            own += bit_count(MASKS[shape, k] << y & full)
        reward += s.eroded_cells * own * bit_count(full)
    return float(reward + s.overflow * max(0, y + HEIGHTS[shape] - s.ceiling))


@inner
def _clear(s: Record, board: Ints, full: int, after: Ints) -> None:
    for x in range(PADDED):
        after[x] = board[x]
    while full:
        below = (1 << bit_length(full) - 1) - 1
        full &= below
        for x in range(1, s.width + 1):
            after[x] = after[x] & below | after[x] >> 1 & ~below


@inner
def _summarise(s: Record, board: Ints) -> None:
    """Fill in the running totals that let `_score` survey only the columns near a piece."""
    for x in range(1, s.width + 1):
        value, marks = _survey(s, board, x, x)
        s.left_value[x + 1] = s.left_value[x] + value
        s.left_marks[x + 1] = s.left_marks[x] | marks
        s.left_full[x + 1] = s.left_full[x] & board[x]
        s.right_marks[x], s.heights[x] = marks, bit_length(board[x])
    for x in range(s.width, 0, -1):
        s.right_marks[x] |= s.right_marks[x + 1]
        s.right_full[x] = s.right_full[x + 1] & board[x]


@inlined
def _value_after(s: Record, board: Ints, shape: int, x: int, y: int, full: int) -> float:
    for k in range(4):
        board[x + k] ^= MASKS[shape, k] << y
    if full:
        _clear(s, board, full, s.cleared)
        value, marks = _survey(s, s.cleared, plain(1), s.width)
    else:
        first, last = max(1, x - 1), min(s.width, x + WIDTHS[shape]) & INDEX
        value, marks = _survey(s, board, first, last)
        value += s.left_value[first] + s.left_value[s.width + 1] - s.left_value[last + 1]
        marks |= s.left_marks[first] | s.right_marks[last + 1]
    for k in range(4):
        board[x + k] ^= MASKS[shape, k] << y
    return _value(s, value, marks)


@inner
def _score(s: Record, board: Ints, moves: Ints, count: int, slack: float) -> float:
    """Fill `s.scores` for a summarised board, and return the best.

    A move is passed over if a rough guess at its score trails the best by more than `slack`.
    """
    before = _value(s, s.left_value[s.width + 1], s.right_marks[1])
    roof = 2 * s.column_transitions + s.rows_with_holes
    best = HOPELESS
    for index in range(count):
        shape, x, y = moves[index, SHAPE] & INDEX, moves[index, X] & INDEX, moves[index, Y]
        if y == FROM_ABOVE:
            for k in range(4):
                y = max(y, s.heights[x + k] - BOTTOMS[shape, k])
        full, roofs = s.left_full[x] & s.right_full[x + 4], WIDTHS[shape] - 4
        for k in range(4):
            full &= board[x + k] | MASKS[shape, k] << y
            roofs += y + BOTTOMS[shape, k] > s.heights[x + k]
        score = _reward(s, shape, x, y, moves[index, KEYS], full)
        promising = full != 0 or before + score + roof * min(roofs, 1) + slack >= best
        if promising and y + HEIGHTS[shape] <= SKY:
            score += _value_after(s, board, shape, x, y, full)
            best = max(best, score)
        else:
            score = HOPELESS
        s.scores[index] = score
    return best


@inner
def _play(s: Record, board: Ints, move: Ints, after: Ints) -> tuple[float, int, int]:
    """Make `after`, which may be `board`. Gives the reward, the piece's top, and rows cleared."""
    shape, x, y = move[SHAPE] & INDEX, move[X] & INDEX, move[Y]
    if y == FROM_ABOVE:
        for k in range(WIDTHS[shape]):
            y = max(y, bit_length(board[x + k]) - BOTTOMS[shape, k])
    full = WALL
    for column in range(PADDED):
        after[column] = board[column]
    for k in range(4):
        after[x + k] |= MASKS[shape, k] << y
    for column in range(PADDED):
        full &= after[column]
    if full:
        _clear(s, after, full, after)
    return _reward(s, shape, x, y, move[KEYS], full), y + HEIGHTS[shape], bit_count(full)


@inner
def _shortlist(
    s: Record, slots: Records, size: int, room: int, count: int, rewards: float,
    parent: int, piece: int,
) -> int:  # fmt: skip
    """Merge `s.scores` into the sorted `slots`. An equal score is taken for a transposition."""
    for move in range(count):
        score = rewards + s.scores[move]
        at = size
        while at and slots[at - 1].score < score - SAME_SCORE:
            at -= 1
        if at == room or score < HOPELESS / 2 or (at and slots[at - 1].score < score + SAME_SCORE):
            continue
        size = min(size + 1, room)
        for slot in range(size - 1, at, -1):
            to, source = slots[slot], slots[slot - 1]
            to.score, to.parent = source.score, source.parent
            to.piece, to.move = source.piece, source.move
        to = slots[at]
        to.score, to.parent, to.piece, to.move = score, parent, piece, move
    return size


@inner
def _outlook(s: Record, board: Ints, bag: int, spare: int) -> float:
    """The mean, over the pieces in `bag`, of the best score of that piece or the spare."""
    total, fallback = 0.0, HOPELESS
    _summarise(s, board)
    if spare != NO_PIECE:
        fallback = _score(s, board, s.drops[spare], s.drop_counts[spare], s.slack)
    for piece in range(7):
        if bag >> piece & 1:
            best = _score(s, board, s.drops[piece], s.drop_counts[piece], s.slack)
            total += max(fallback, best)
    return total / bit_count(bag)


@inner
def _far_outlook(s: Record, board: Ints, bag: int, spare: int, slots: Records) -> float:
    """`_outlook` two pieces deep, following the best few replies to the first."""
    total = 0.0
    for piece in range(7):
        if not bag >> piece & 1:
            continue
        # A full bag may as well be no bag at all, so it rules nothing out.
        rest = ALL_PIECES if bag == ALL_PIECES or bit_count(bag) == 1 else bag ^ 1 << piece
        size = _expand(s, board, piece, spare, slots, plain(0), s.replies, 0.0, plain(0))
        best = HOPELESS
        for index in range(size):
            reply = slots[index]
            if reply.score >= slots[0].score - s.margin:
                reward = _play(s, board, s.drops[reply.piece, reply.move], reply.board)[0]
                kept = spare if reply.piece == piece else piece
                best = max(best, reward + _outlook(s, reply.board, rest, kept))
        total += best
    return total / bit_count(bag)


@inner
def _expand(
    s: Record, board: Ints, piece: int, spare: int, slots: Records, size: int, room: int,
    rewards: float, parent: int,
) -> int:  # fmt: skip
    """Shortlist the drops of `piece` and of `spare`."""
    _summarise(s, board)
    for played in (piece, spare if spare != piece else NO_PIECE):
        if played != NO_PIECE:
            count = s.drop_counts[played]
            _score(s, board, s.drops[played], count, s.slack + s.margin)
            so_far = rewards + s.keys * (played != piece)
            size = _shortlist(s, slots, size, room, count, so_far, parent, played)
    return size


@inner
def _deepen(s: Record, level: Records, size: int, piece: int, below: Records) -> int:
    """Fill `below` with the best that `piece` or a spare makes of `level`, and count them."""
    found = plain(0)
    for index in range(size):
        node = level[index]
        found = _expand(s, node.board, piece, node.spare, below, found, s.beam, node.rewards, index)
    for index in range(found):
        node = below[index]
        parent, move = level[node.parent], s.drops[node.piece, node.move]
        node.rewards = parent.rewards + _play(s, parent.board, move, node.board)[0]
        node.rewards += s.keys * (node.piece != piece)
        node.first, node.spare = parent.first, parent.spare if node.piece == piece else piece
    return found


@inlined
def _finalists(s: Record, level: Records, size: int) -> int:
    """How many lines are worth a look at unknown pieces: none if all begin with the same move."""
    count, rivals = 0, False
    while count < min(size, s.finalists) and level[count].score >= level[0].score - s.margin:
        rivals |= level[count].first != level[0].first
        count += 1
    return count if rivals else 0


@inlined
def _headroom(s: Record) -> int:
    blocks = 0
    for x in range(1, s.width + 1):
        blocks |= s.board[x]
    return int(s.ceiling - bit_length(blocks))


@kernel
def choose(search: Records, nodes: Records, moves: Ints, queue: Ints, bag: int) -> int:
    """The index of the best of `moves`. `bag` has a bit for each piece that can follow `queue`."""
    s, level, below, zero = search[0], nodes[0], nodes[1], plain(0)
    headroom = _headroom(s)
    greedy = not len(queue) and headroom > s.wary
    _summarise(s, s.board)
    best = _score(s, s.board, moves, len(moves), s.slack + s.margin * (not greedy))
    if greedy:
        for index in range(len(moves)):
            if s.scores[index] > best - SAME_SCORE:
                return index
    room = s.beam if len(queue) else s.finalists
    size = _shortlist(s, level, zero, room, len(moves), 0.0, zero, zero)
    for index in range(size):
        node = level[index]
        node.rewards = _play(s, s.board, moves[node.move], node.board)[0]
        node.first, node.spare = node.move, moves[node.move, SPARE]
    for piece in queue:
        found = _deepen(s, level, size, piece, below)
        if not found:
            break
        level, below, size = below, level, found
    choice, best = level[0].first if size else 0, -np.inf
    for index in range(_finalists(s, level, size) if headroom <= s.wary else 0):
        node = level[index]
        if headroom <= s.alarmed:
            score = node.rewards + _far_outlook(s, node.board, bag, node.spare, below)
        else:
            score = node.rewards + _outlook(s, node.board, bag, node.spare)
        if score > best:
            choice, best = node.first, score
    return int(choice)


@kernel
def play_out(search: Records, nodes: Records, pieces: Ints, tallies: Records) -> bool:
    """Play `pieces` by classic rules, showing the search only one at a time. True on a top-out."""
    s, tally = search[0], tallies[0]
    for piece in pieces:
        moves = s.drops[piece][: s.drop_counts[piece]]
        move = moves[choose(search, nodes, moves, pieces[:0], plain(ALL_PIECES))]
        _, top, lines = _play(s, s.board, move, s.board)
        tally.offered += len(moves)
        if top > s.ceiling:
            return True
        tally.pieces += 1
        tally.keys += move[KEYS] + 1
        tally.lines += lines
        if lines:
            combo = COMBO_ATTACK[min(tally.combo, len(COMBO_ATTACK) - 1)]
            attack = ROW_ATTACK[lines] + combo + (lines == 4 and tally.back_to_back)
            tally.attack += PERFECT_CLEAR_ATTACK if _headroom(s) == s.ceiling else attack
            tally.back_to_back = lines == 4
        tally.combo = tally.combo + 1 if lines else 0
    return False
