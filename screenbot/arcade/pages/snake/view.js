/** Draws a game of Snake. */
import { SHAPES, disc, drawCell } from "../common/blocks.js";
import { Board } from "../common/board.js";
import { css, lighter, offset, turned } from "../common/colour.js";
import { dressPage } from "../common/page.js";
import { WAYS, distance } from "./field.js";
import { FRUITS } from "./fruits.js";
import { TEAMS } from "./looks.js";

const PULSE = { periodMs: 900, depth: 0.18 };
const TAPER = 0.35; // of the width, lost by the tail
const GOLD = [45, 100, 52];
const [WHITE, PUPIL] = [[0, 0, 100], [225, 50, 15]];

/** Each takes the snake's colour, a segment's number, and how far along it is, from 0 to 1. */
const SHADINGS = {
  even: (colour) => colour,
  fade: (colour, n, along) => lighter(colour, -14 * along),
  banded: (colour, n) => lighter(colour, n % 2 ? -10 : 0),
  rainbow: (colour, n) => turned(colour, 12 * Math.abs(((n + 6) % 12) - 6)),
};

/** The point `part` of the way from a cell to its neighbour, which may be across the edge. */
function between(from, to, part) {
  const stride = (a, b) => (Math.abs(b - a) > 1 ? -Math.sign(b - a) : b - a);
  return [0, 1].map((axis) => to[axis] - stride(from[axis], to[axis]) * (1 - part));
}

export class SnakeView {
  constructor(options, look) {
    Object.assign(this, { options, look, board: new Board(options, look) });
    dressPage(look);
  }

  layout() {
    return this.board.layout();
  }

  counts(game, { best, games, wins }) {
    if (!this.options.rivals) return `Score ${game.score} · Best ${best}`;
    return `You are ${TEAMS[game.teams[0]].name} · Score ${game.score} · Won ${wins} of ${games}`;
  }

  draw(game) {
    const { look, options } = this;
    const shown = options.lag && game.state === "playing" ? game.before : game.position();
    const phase = options.smooth ? game.phase : 1;
    const swing = look.pulse ? Math.sin((2 * Math.PI * game.elapsedMs) / PULSE.periodMs) : 1;
    const foodSize = 1 - (PULSE.depth * (1 - swing)) / 2;
    this.board.redraw([shown, phase, foodSize, game.score, game.teams], () => {
      for (const cell of shown.walls) this.#cell(SHAPES.bevelled, look.wall, cell, 1, 0);
      for (const snake of shown.snakes) {
        this.#snake(snake, options.rivals ? TEAMS[game.teams[snake.id]].colour : look.snake, phase);
      }
      for (const cell of shown.poison) this.#food(FRUITS.diamond, look.poison, cell, 1);
      if (shown.bonus) this.#food(FRUITS.star, GOLD, shown.bonus, 1);
      for (const cell of shown.food) {
        const { shape, colour } = look.fruits[(cell[0] + cell[1]) % look.fruits.length];
        this.#food(FRUITS[shape], colour, cell, foodSize);
      }
      if (look.scoreOnBoard) this.#score(game.score);
    });
  }

  #cell(shape, colour, cell, size, gap = this.look.gap) {
    const { pen, cell: sides } = this.board;
    drawCell(pen, shape, colour, cell, sides, gap + Math.round((sides[0] - gap) * (1 - size)));
  }

  #centre([col, row]) {
    return [(col + 0.5) * this.board.cell[0], (row + 0.5) * this.board.cell[1]];
  }

  #food(shape, colour, cell, size) {
    const { pen, cell: [width] } = this.board;
    pen.save();
    if (this.look.glow) Object.assign(pen, { shadowColor: css(colour), shadowBlur: width / 2 });
    this.#cell(shape, colour, cell, size, Math.min(this.look.gap, 4));
    pen.restore();
  }

  #snake({ body, heading, vacated }, base, phase) {
    const { look } = this;
    // The head slides into its cell, and the tail out of the one that it left.
    const tail = vacated && phase < 1 ? [between(vacated, body.at(-1), phase)] : [];
    const head = phase < 1 ? between(body[1] ?? vacated, body[0], phase) : body[0];
    const points = body.length > 1 ? [head, ...body.slice(1), ...tail] : [head];
    for (let n = points.length - 1; n >= 0; n--) {
      const along = n / Math.max(body.length, 8);
      const marked = n === 0 && look.head === "colour";
      const colour = marked ? lighter(base, 22) : SHADINGS[look.shading](base, n, along);
      const size = look.taper ? 1 - TAPER * along : 1;
      if (look.shape === "tube") this.#tube(colour, points[n], points[n + 1], size);
      else this.#cell(SHAPES[look.shape], colour, points[n], size);
    }
    if (look.head === "eyes") this.#eyes(head, heading);
  }

  #tube(colour, from, to, size) {
    const { pen, cell } = this.board;
    Object.assign(pen, { strokeStyle: css(colour), lineCap: "round" });
    pen.lineWidth = (Math.min(...cell) - this.look.gap) * size;
    pen.beginPath();
    pen.moveTo(...this.#centre(from));
    pen.lineTo(...this.#centre(to && distance(from, to) < 1.001 ? to : from));
    pen.stroke();
  }

  #eyes(head, heading) {
    const { pen, cell: [width] } = this.board;
    const [[x, y], [dx, dy]] = [this.#centre(head), WAYS[heading]];
    for (const side of [-0.19, 0.19]) {
      const at = (ahead) => [x + width * (dx * ahead + dy * side), y + width * (dy * ahead + dx * side)];
      disc(pen, WHITE, ...at(0.08), width * 0.13);
      disc(pen, PUPIL, ...at(0.12), width * 0.07);
    }
  }

  #score(score) {
    const { pen } = this.board;
    Object.assign(pen, { fillStyle: css(offset(this.look.ground, 60)), font: `18px ${this.look.font}` });
    pen.fillText(`Score: ${score}`, 8, 22);
  }
}
