/** Draws a game of Tetris. */
import { SHAPES, drawCell } from "../common/blocks.js";
import { Board, boxOf, penFor } from "../common/board.js";
import { css, lighter, offset, turned } from "../common/colour.js";
import { dressPage } from "../common/page.js";
import { Random } from "../common/random.js";
import { EFFECT_MS, drawSparks, drawWord, flown, swing } from "./effects.js";
import { KINDS, cellsOf } from "./pieces.js";

const SLOT = [5, 3]; // the cells that a panel gives each piece
const BLINK_MS = 75;
const JOLT_MS = 90;
const GREY = [0, 0, 50];

/** Each takes the look and the piece's colour, and gives the ghost's shape, colour and opacity. */
const GHOSTS = {
  translucent: (look, colour) => [SHAPES[look.shape], colour, 0.28],
  outline: (look, colour) => [(...box) => SHAPES.hollow(...box, 2), colour, 0.8],
  faint: (look, colour) => [SHAPES[look.shape], colour, 0.1],
  bright: (look) => [SHAPES[look.shape], [0, 0, 82], 1],
  shadow: (look) => [SHAPES.square, look.ground[2] < 10 ? offset(look.ground, 14) : lighter(look.ground, -12), 1],
};

const LOCKED = { same: (colour) => colour, darker: (colour) => lighter(colour, -14), grey: () => GREY };

class Panel {
  constructor(id, slots, look, cell) {
    const section = document.getElementById(id);
    section.hidden = !slots;
    const side = Math.round(cell * look.previewScale);
    Object.assign(this, { look, slots, side, size: [SLOT[0] * side, Math.max(1, SLOT[1] * slots) * side] });
    this.pen = penFor(section.querySelector("canvas"), ...this.size);
  }

  draw(kinds, colourOf) {
    const { pen, look, side } = this;
    const scene = JSON.stringify(kinds.map((kind) => [kind, colourOf(kind)]));
    if (scene === this.drawn) return;
    this.drawn = scene;
    pen.fillStyle = css(look.ground);
    pen.fillRect(0, 0, ...this.size);
    kinds.forEach((kind, slot) => {
      const cells = cellsOf({ kind });
      const [left, top] = [0, 1].map((axis) => {
        const places = cells.map((cell) => cell[axis]);
        return Math.round(((SLOT[axis] - 1 - Math.min(...places) - Math.max(...places)) * side) / 2) / side;
      });
      for (const [col, row] of cells) {
        const cell = [left + col, top + row + slot * SLOT[1]];
        drawCell(pen, SHAPES[look.shape], colourOf(kind), cell, [side, side], look.gap);
      }
    });
  }
}

export class TetrisView {
  constructor(options, look) {
    const board = new Board(options, look, 2 * SLOT[0] + 3);
    board.ground.fillStyle = css(GREY, 0.18);
    board.ground.fillRect(0, 0, board.width, look.greyRows * board.cell[1]);
    const panel = (id, slots) => new Panel(id, slots, look, board.cell[0]);
    Object.assign(this, { options, look, board });
    this.panels = { next: panel("next", options.previews), hold: panel("hold", +options.hold) };
    dressPage(look);
    if (look.openTop) document.getElementById("well").style.borderTop = "none";
  }

  layout() {
    const shown = Object.entries(this.panels).filter(([, panel]) => panel.slots);
    const panels = Object.fromEntries(shown.map(([name, panel]) => [name, boxOf(panel.pen.canvas)]));
    return { ...this.board.layout(), panels };
  }

  counts(game, { best }) {
    return `Lines ${game.score} · Level ${game.level + 1} · Best ${best}`;
  }

  banner(game) {
    return game.piece || game.pieces ? "" : `${Math.ceil(game.delayMs / 1000)}`;
  }

  draw(game) {
    const { look, options, board } = this;
    const { piece, visibleRows, level } = game;
    const colourOf = (kind) => turned(look.colours[KINDS.indexOf(kind)] ?? GREY, level * look.levelHue);
    const blank = Math.floor(game.delayMs / BLINK_MS) % 2 ? game.clearing : [];
    const landing = piece && game.landing;
    const slid = options.slide && piece && landing.row > piece.row ? Math.min(1, game.fallMs / game.stepMs) : 0;
    const cells = piece ? game.drawnCells.map(([col, row]) => [col, row + slid]) : [];
    const [sinceLock, sinceClear] = [game.locked, game.cleared].map(({ ms }) => Math.min(1, ms / EFFECT_MS));
    const effects = [options.sparks && sinceLock, (options.words || options.fly) && sinceClear];
    board.redraw([visibleRows, piece, blank, cells, level, effects], () => {
      visibleRows.forEach((kinds, row) => {
        if (!blank.includes(row)) this.#row(kinds, row, colourOf);
      });
      if (piece && options.ghost) this.#cells(cellsOf(landing), ...GHOSTS[look.ghost](look, colourOf(piece.kind)));
      if (piece) this.#cells(cells, SHAPES[look.shape], colourOf(piece.kind));
      if (options.sparks && sinceLock < 1) {
        drawSparks(board.pen, game.locked.cells, board.cell, sinceLock, new Random(game.pieces, "sparks"));
      }
      if (sinceClear < 1) this.#clearing(game.cleared.rows, sinceClear, colourOf);
    });
    if (options.sway) {
      const [right, down] = [game.pieces % 2 ? 0.3 : -0.3, 1].map((n) => Math.round(n * options.sway * swing(sinceLock)));
      document.getElementById("table").style.translate = `${right}px ${down}px`;
    }
    this.panels.next.draw(game.next, colourOf);
    this.panels.hold.draw(game.held ? [game.held] : [], colourOf);
    if (options.jolt) board.canvas.parentElement.style.top = `${game.sinceDropMs < JOLT_MS ? options.jolt : 0}px`;
  }

  #clearing(rows, age, colourOf) {
    const { options, board, look } = this;
    for (const [row, kinds] of options.fly ? rows : []) {
      kinds.forEach((kind, col) => this.#cells([flown([col, row], board.cols, age)], SHAPES[look.shape], colourOf(kind)));
    }
    if (options.words) drawWord(board.pen, rows.length, board, age);
  }

  #row(kinds, row, colourOf) {
    const { shape, stack } = this.look;
    kinds.forEach((kind, col) => kind && this.#cells([[col, row]], SHAPES[shape], LOCKED[stack](colourOf(kind))));
  }

  #cells(cells, shape, colour, opacity = 1) {
    const { pen, cell: sides } = this.board;
    pen.globalAlpha = opacity;
    for (const cell of cells) drawCell(pen, shape, colour, cell, sides, this.look.gap);
    pen.globalAlpha = 1;
  }
}
