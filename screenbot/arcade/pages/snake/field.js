/** The cells of a board, each [column, row], and the ways between them. */

export const WAYS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
export const OPPOSITE = { up: "down", down: "up", left: "right", right: "left" };

export const same = (a, b) => a[0] === b[0] && a[1] === b[1];
export const holds = (cells, cell) => cells.some((other) => same(other, cell));
export const distance = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);
export const lengthOf = (snake) => snake.body.length + snake.pending;

export class Field {
  constructor({ cols, rows, wrap }) {
    Object.assign(this, { cols, rows, wrap });
    this.cells = Array.from({ length: cols * rows }, (_, n) => [n % cols, Math.floor(n / cols)]);
  }

  index([col, row]) {
    return row * this.cols + col;
  }

  indices(cells) {
    return new Set(cells.map((cell) => this.index(cell)));
  }

  /** The next cell that way, or null at a solid edge. */
  beside([col, row], way) {
    const [x, y] = [col + WAYS[way][0], row + WAYS[way][1]];
    if (this.wrap) return [(x + this.cols) % this.cols, (y + this.rows) % this.rows];
    return x >= 0 && x < this.cols && y >= 0 && y < this.rows ? [x, y] : null;
  }

  neighbours(cell) {
    return Object.keys(WAYS).map((way) => this.beside(cell, way)).filter(Boolean);
  }

  /** The way from a cell to its neighbour. */
  wayTo(from, to) {
    return Object.keys(WAYS).find((way) => same(this.beside(from, way) ?? [], to));
  }
}
