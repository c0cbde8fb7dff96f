/** Draws a game of Snake. */
import { SHAPES, disc, drawCell } from "../common/blocks.js";
import { Board } from "../common/board.js";
import { css, lighter, turned } from "../common/colour.js";
import { dressPage } from "../common/page.js";
import { Random } from "../common/random.js";
import { EFFECT_MS, drawGlow, drawParticles } from "./effects.js";
import { foodEmoji, headEmoji } from "./emoji.js";
import { angleAt, drawFace, gapeAt, tongueAt } from "./face.js";
import { WAYS, distance } from "./field.js";
import { FRUITS } from "./fruits.js";
import { TEAMS } from "./looks.js";
import { OVERLAYS, drawHint, drawScoreText } from "./overlays.js";

const PULSE = { periodMs: 900, depth: 0.18 };
const TAPER = 0.35; // of the width, lost by the tail
const POISON_HUE = 335; // degrees from the food's, when it is to look like food
const GOLD = [45, 100, 52];
const [WHITE, PUPIL] = [[0, 0, 100], [225, 50, 15]];

/** Each takes the snake's colour, a segment's number, how far along it is from 0 to 1, and a palette. */
const SHADINGS = {
  even: (colour) => colour,
  fade: (colour, n, along) => lighter(colour, -14 * along),
  banded: (colour, n) => lighter(colour, n % 2 ? -10 : 0),
  rainbow: (colour, n) => turned(colour, 12 * Math.abs(((n + 6) % 12) - 6)),
  mixed: (colour, n, along, palette) => (n ? palette[(n - 1) % palette.length] : colour),
};

/** The point `part` of the way from a cell to its neighbour, which may be across the edge. */
function between(from, to, part) {
  const stride = (a, b) => (Math.abs(b - a) > 1 ? -Math.sign(b - a) : b - a);
  return [0, 1].map((axis) => to[axis] - stride(from[axis], to[axis]) * (1 - part));
}

export class SnakeView {
  constructor(options, look) {
    Object.assign(this, { options, look, board: new Board(options, look) });
    const others = [60, 120, 180].map((degrees) => turned(look.snake, degrees));
    this.palette = this.#random("palette").shuffled([look.fruits[0].colour, look.ground, ...others]);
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
    const tongue = look.head === "face" ? tongueAt(game.elapsedMs) : 0;
    const effectAge = this.#effectAge(game);
    const hinting = options.hint && game.state === "waiting";
    this.board.redraw([shown, phase, foodSize, game.score, game.teams, tongue, effectAge, hinting], () => {
      for (const cell of shown.walls) this.#cell(SHAPES.bevelled, look.wall, cell, 1, 0);
      for (const snake of shown.snakes) {
        const colour = options.rivals ? TEAMS[game.teams[snake.id]].colour : look.snake;
        const head = this.#snake(snake, colour, phase);
        if (look.head === "eyes") this.#eyes(head, snake.heading);
        if (look.head === "emoji") this.#cell(headEmoji(this.#random(`head ${game.score}`)), null, head, 1, 0);
        if (look.head === "face") this.#face(game, snake, colour, head, { food: shown.food, phase, tongue });
      }
      for (const cell of shown.poison) this.#poison(cell, foodSize);
      if (shown.bonus) this.#food(FRUITS.star, GOLD, shown.bonus, 1);
      for (const cell of shown.food) {
        const { shape, colour } = this.#fruit(cell);
        const picture = options.emoji_food ? foodEmoji(this.#random(`food ${cell}`)) : FRUITS[shape];
        this.#food(picture, colour, cell, foodSize);
      }
      if (effectAge < 1) this.#effects(game.meal.cell, effectAge);
      if (look.scoreOnBoard) drawScoreText(this.board, look, game.score);
      OVERLAYS[options.overlay](this.board, look, game.score);
      if (hinting) drawHint(this.board);
    });
  }

  /** A new stream each time, so that a picture is the same however often it is drawn. */
  #random(stream) {
    return new Random(this.options.seed, stream);
  }

  #fruit([col, row]) {
    return this.look.fruits[(col + row) % this.look.fruits.length];
  }

  #poison(cell, foodSize) {
    if (!this.options.poison_like_food) return this.#food(FRUITS.diamond, this.look.poison, cell, 1);
    const { shape, colour } = this.#fruit(cell);
    this.#food(FRUITS[shape], lighter(turned(colour, POISON_HUE), -6), cell, foodSize);
  }

  /** From 0 at a meal up to 1, when nothing is left to draw. */
  #effectAge({ meal, elapsedMs }) {
    const wanted = this.options.meal_glow || this.options.particles;
    return wanted && meal ? Math.min(1, (elapsedMs - meal.ms) / EFFECT_MS) : 1;
  }

  #effects(cell, age) {
    const { pen, cell: [width] } = this.board;
    const burst = [pen, this.#fruit(cell).colour, this.#centre(cell), width, age];
    if (this.options.meal_glow) drawGlow(...burst);
    if (this.options.particles) drawParticles(...burst, this.#random(`particles ${cell}`));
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

  /** Gives the head's place, which may be between cells. */
  #snake({ body, vacated }, base, phase) {
    const { look } = this;
    // The head slides into its cell, and the tail out of the one that it left.
    const tail = vacated && phase < 1 ? [between(vacated, body.at(-1), phase)] : [];
    const head = phase < 1 ? between(body[1] ?? vacated, body[0], phase) : body[0];
    const points = body.length > 1 ? [head, ...body.slice(1), ...tail] : [head];
    const first = look.head === "emoji" ? 1 : 0; // an emoji has no segment behind it
    for (let n = points.length - 1; n >= first; n--) {
      const along = n / Math.max(body.length, 8);
      const marked = n === 0 && look.head === "colour";
      const colour = marked ? lighter(base, 22) : SHADINGS[look.shading](base, n, along, this.palette);
      const size = look.taper ? 1 - TAPER * along : 1;
      if (look.shape === "tube") this.#tube(colour, points[n], points[n + 1], size);
      else this.#cell(SHAPES[look.shape], colour, points[n], size);
    }
    return head;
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

  #face(game, { id, heading, fed, body }, colour, head, { food, phase, tongue }) {
    const { pen, cell: [width] } = this.board;
    const earlier = game.before.snakes.find((snake) => snake.id === id);
    // The mouth stays open while the head slides onto its meal.
    const gape = gapeAt(head, fed && phase < 1 ? [body[0]] : food);
    const angle = angleAt(earlier.heading, heading, phase);
    drawFace(pen, colour, this.#centre(head), width, { angle, gape, tongue });
  }
}
