/** The seven pieces, and the Super Rotation System. A piece is { kind, turn, col, row }. */

const PICTURES = {
  I: ["....", "####", "....", "...."],
  O: ["##", "##"],
  T: [".#.", "###", "..."],
  S: [".##", "##.", "..."],
  Z: ["##.", ".##", "..."],
  J: ["#..", "###", "..."],
  L: ["..#", "###", "..."],
};

export const KINDS = Object.keys(PICTURES);

/** Shifts to try, as [right, up], for a clockwise turn out of each orientation. */
const KICKS = [
  [[0, 0], [-1, 0], [-1, 1], [0, -2], [-1, -2]],
  [[0, 0], [1, 0], [1, -1], [0, 2], [1, 2]],
  [[0, 0], [1, 0], [1, 1], [0, -2], [1, -2]],
  [[0, 0], [-1, 0], [-1, -1], [0, 2], [-1, 2]],
];
const I_KICKS = [
  [[0, 0], [-2, 0], [1, 0], [-2, -1], [1, 2]],
  [[0, 0], [-1, 0], [2, 0], [-1, 2], [2, -1]],
  [[0, 0], [2, 0], [-1, 0], [2, 1], [-1, -2]],
  [[0, 0], [1, 0], [-2, 0], [1, -2], [-2, 1]],
];

export const sizeOf = (kind) => PICTURES[kind].length;

export function cellsOf({ kind, turn = 0, col = 0, row = 0 }) {
  let cells = PICTURES[kind].flatMap((line, y) => [...line].flatMap((mark, x) => (mark === "#" ? [[x, y]] : [])));
  for (let n = 0; n < turn; n++) cells = cells.map(([x, y]) => [sizeOf(kind) - 1 - y, x]);
  return cells.map(([x, y]) => [col + x, row + y]);
}

export const shifted = (piece, right, down) => ({ ...piece, col: piece.col + right, row: piece.row + down });

/** Where a turn may put the piece, in the order to try. `way` is 1 for clockwise, or -1. */
export function turnsOf(piece, way) {
  const turn = (piece.turn + way + 4) % 4;
  // Turning back undoes a clockwise turn, so it takes that turn's shifts reversed.
  const kicks = (piece.kind === "I" ? I_KICKS : KICKS)[way > 0 ? piece.turn : turn];
  return kicks.map(([right, up]) => shifted({ ...piece, turn }, way * right, -way * up));
}
