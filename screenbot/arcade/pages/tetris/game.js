/** The rules of Tetris. Row 0 is the top visible row, and the stack has hidden rows above it. */
import { Controls } from "./controls.js";
import { KINDS, cellsOf, shifted, sizeOf, turnsOf } from "./pieces.js";

const HIDDEN_ROWS = 6;
const FASTEST_GRAVITY_MS = 100; // speeding up stops here
const LOCK_RESETS = 15;
const ROWS_ABOVE = { peek: 1, above: 2 };
const GARBAGE = "garbage";
const DIG_ROWS_SHOWN = [9, 4]; // after a piece that cleared no row, and after one that did

export class TetrisGame {
  state = "playing";
  score = 0;
  pieces = 0;
  piece = null;
  held = null;
  queue = [];
  /** Full rows that are about to go. */
  clearing = [];
  /** The time until the next piece, while there is none. */
  delayMs;
  sinceDropMs = Infinity;
  /** For effects: the last piece to lock, the last rows to go, and where the piece last moved from. */
  locked = { cells: [], ms: Infinity };
  cleared = { rows: [], ms: Infinity };
  moved = { cells: [], ms: Infinity };
  fallMs = 0;
  /** In a dig race, the garbage that has been cleared. */
  dug = 0;
  #hole = 0;
  #hasCleared = false;
  #mayHold = true;
  #lock;

  constructor(options, random) {
    Object.assign(this, { options, random, controls: new Controls(options) });
    this.stack = Array.from({ length: HIDDEN_ROWS + options.rows }, () => this.#emptyRow());
    this.delayMs = options.countdown * 1000;
    this.#topUpGarbage(false);
    this.#fillQueue();
    this.update(0);
  }

  get level() {
    return Math.floor(this.score / this.options.level_lines);
  }

  get stepMs() {
    const { gravity_ms, speedup } = this.options;
    const ms = Math.round(gravity_ms * (1 - speedup) ** this.level);
    return Math.max(ms, Math.min(gravity_ms, FASTEST_GRAVITY_MS));
  }

  get visibleRows() {
    return this.stack.slice(HIDDEN_ROWS);
  }

  get next() {
    return this.queue.slice(0, this.options.previews);
  }

  get landing() {
    let { piece } = this;
    while (this.#fits(shifted(piece, 0, 1))) piece = shifted(piece, 0, 1);
    return piece;
  }

  /** The piece's cells, which with `glide_ms` are still on their way from its last place. */
  get drawnCells() {
    const { cells, ms } = this.moved;
    const left = ms < this.options.glide_ms ? 1 - ms / this.options.glide_ms : 0;
    const toward = (cell, n) => cell.map((place, axis) => place + left * (cells[n][axis] - place));
    return left ? cellsOf(this.piece).map(toward) : cellsOf(this.piece);
  }

  keyDown(action) {
    this.controls.keyDown(action);
  }

  keyUp(action) {
    this.controls.keyUp(action);
  }

  update(ms) {
    this.sinceDropMs += ms;
    for (const event of [this.locked, this.cleared, this.moved]) event.ms += ms;
    const { pieces } = this;
    for (const action of this.controls.poll(ms)) if (this.piece) this.#act(action);
    if (this.pieces > pieces || this.state !== "playing") return;
    if (this.piece) this.#fall(ms);
    else this.#wait(ms);
  }

  truth() {
    const grid = this.visibleRows.map((row) => row.map((kind) => (kind ? "#" : ".")));
    const cells = this.piece ? cellsOf(this.piece) : [];
    for (const [col, row] of cells) if (row >= 0) grid[row][col] = "@";
    return {
      grid: grid.map((row) => row.join("")),
      piece: this.piece?.kind ?? null,
      cells,
      next: this.next,
      hold: this.held,
      pieces: this.pieces,
      dug: this.dug,
      animating: this.clearing.length > 0 || (!this.piece && !this.pieces),
    };
  }

  /** `grid` holds the bottom rows. `queue` is the pieces to come, from the one that now spawns. */
  load({ grid = [], queue = this.queue }) {
    const rows = grid.map((line, y) => [...line].map((mark, x) => (mark === "#" ? KINDS[(x + 3 * y) % 7] : null)));
    this.stack = [...this.stack.slice(rows.length).map(() => this.#emptyRow()), ...rows];
    this.queue = [...queue];
    this.#spawn(this.#takeNext());
  }

  #act(action) {
    const turns = (way) => turnsOf(this.piece, way).slice(0, this.options.kicks ? undefined : 1);
    if (action === "left" || action === "right") this.#move([shifted(this.piece, action === "left" ? -1 : 1, 0)]);
    else if (action === "rotate_cw") this.#move(turns(1));
    else if (action === "rotate_ccw") this.#move(turns(-1));
    else if (action === "rotate_180") this.#move([{ ...this.piece, turn: (this.piece.turn + 2) % 4 }]);
    else if (action === "hold") this.#hold();
    else if (action === "soft_drop") this.#lower();
    else {
      this.piece = this.landing;
      this.sinceDropMs = 0;
      this.#settle();
    }
  }

  /** Take the first place that fits. That buys a grounded piece more time, but not for ever. */
  #move(places) {
    const place = places.find((piece) => this.#fits(piece));
    if (!place) return;
    this.moved = { cells: this.drawnCells, ms: 0 };
    this.piece = place;
    if (this.#lock.ms && this.#lock.resets++ < LOCK_RESETS) this.#lock.ms = 0;
  }

  #lower() {
    const below = shifted(this.piece, 0, 1);
    if (!this.#fits(below)) return false;
    this.moved = { cells: this.drawnCells, ms: 0 };
    this.piece = below;
    this.fallMs = 0;
    if (below.row > this.#lock.lowest) this.#lock = { ms: 0, resets: 0, lowest: below.row };
    return true;
  }

  #fall(ms) {
    const { lock_ms, soft_ms } = this.options;
    const rowMs = this.controls.isDown("soft_drop") ? Math.min(soft_ms, this.stepMs) : this.stepMs;
    const grounded = !this.#fits(shifted(this.piece, 0, 1));
    if (grounded && lock_ms) {
      this.#lock.ms += ms;
      if (this.#lock.ms >= lock_ms) this.#settle();
      return;
    }
    let due = Math.min(this.fallMs, rowMs) + ms;
    while (due >= rowMs && this.#lower()) due -= rowMs;
    this.fallMs = due;
    if (grounded && due >= rowMs) this.#settle(); // with no lock delay, when it next fails to fall
  }

  #hold() {
    if (!this.#mayHold) return;
    const { kind } = this.piece;
    this.#spawn(this.held ?? this.#takeNext());
    [this.held, this.#mayHold] = [kind, false];
  }

  #settle() {
    const cells = cellsOf(this.piece);
    for (const [col, row] of cells) this.stack[row + HIDDEN_ROWS][col] = this.piece.kind;
    this.locked = { cells, ms: 0 };
    this.piece = null;
    this.pieces += 1;
    this.#mayHold = true;
    this.clearing = this.stack.flatMap((row, n) => (row.every(Boolean) ? [n - HIDDEN_ROWS] : []));
    this.#hasCleared = this.clearing.length > 0;
    this.delayMs = this.options.entry_ms + (this.clearing.length ? this.options.clear_ms : 0);
    if (cells.every(([, row]) => row < 0)) this.state = "lost";
    else this.#wait(0);
  }

  #wait(ms) {
    const { entry_ms, goal, dig, garbage_every } = this.options;
    this.delayMs -= ms;
    if (this.clearing.length && this.delayMs <= entry_ms) {
      this.cleared = { rows: this.clearing.map((row) => [row, this.visibleRows[row]]), ms: 0 };
      this.dug += this.stack.filter((row) => row.every(Boolean) && row.includes(GARBAGE)).length;
      const kept = this.stack.filter((row) => !row.every(Boolean));
      this.stack = [...this.clearing.map(() => this.#emptyRow()), ...kept];
      this.score += this.clearing.length;
      this.clearing = [];
      if ((goal && this.score >= goal) || (dig && this.dug >= dig)) this.state = "won";
    }
    if (this.delayMs > 0 || this.state !== "playing") return;
    if (garbage_every && this.pieces && this.pieces % garbage_every === 0) {
      this.#raiseGarbage(this.random.whole(0, this.options.cols - 1));
    }
    if (this.pieces) this.#topUpGarbage(this.#hasCleared);
    this.#spawn(this.#takeNext());
  }

  /** No row of a dig race has its hole under that of the row before. */
  #topUpGarbage(hasCleared) {
    const { dig, cols, rows } = this.options;
    const wanted = Math.min(DIG_ROWS_SHOWN[Number(hasCleared)], dig - this.dug, Math.floor(rows / 2));
    for (let shown = this.stack.filter((row) => row.includes(GARBAGE)).length; shown < wanted; shown++) {
      this.#hole = (this.#hole + this.random.whole(1, cols - 1)) % cols;
      this.#raiseGarbage(this.#hole);
    }
  }

  #raiseGarbage(hole) {
    this.stack = [...this.stack.slice(1), this.#emptyRow().map((_, col) => (col === hole ? null : GARBAGE))];
  }

  #spawn(kind) {
    const { cols, spawn } = this.options;
    const spare = cols - sizeOf(kind);
    const piece = { kind, turn: 0, col: spawn === "left" ? 0 : Math.floor(spare / 2), row: -(ROWS_ABOVE[spawn] ?? 0) };
    if (spawn === "random") Object.assign(piece, { turn: this.random.whole(0, 3), col: this.random.whole(0, spare) });
    this.piece = this.#fits(piece) ? piece : null;
    if (!this.piece) this.state = "lost";
    this.fallMs = 0;
    this.moved.ms = Infinity;
    this.#lock = { ms: 0, resets: 0, lowest: piece.row };
  }

  #takeNext() {
    this.#fillQueue();
    return this.queue.shift();
  }

  #fillQueue() {
    while (this.queue.length <= this.options.previews) {
      this.queue.push(...(this.options.bag ? this.random.shuffled(KINDS) : [this.random.pick(KINDS)]));
    }
  }

  #fits(piece) {
    return cellsOf(piece).every(([col, row]) => this.stack[row + HIDDEN_ROWS]?.[col] === null);
  }

  #emptyRow() {
    return Array(this.options.cols).fill(null);
  }
}
