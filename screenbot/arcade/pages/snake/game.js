/** The rules of Snake. Snake 0 is the player's. With rivals, the rules are Battlesnake's, less hunger. */
import { OptionError } from "../common/options.js";
import { Field, OPPOSITE, distance, holds, lengthOf, same } from "./field.js";
import { rivalMove } from "./rivals.js";

const FASTEST_TICK_MS = 38;
const QUEUED_TURNS = 2;
const EXTRA_FOOD_CHANCE = 0.15; // each tick, with rivals
const BONUS = { everyMeals: 5, ticks: 30 };
const CLEARANCE = 3; // no wall or poison appears this near a head

export class SnakeGame {
  score = 0;
  ticks = 0;
  elapsedMs = 0;
  food = [];
  poison = [];
  walls = [];
  bonus = null;
  /** The cell of the player's last meal, and its `elapsedMs`. */
  meal = null;
  #held = new Set();
  #sinceTickMs = 0;
  #turns = [];

  constructor(options, random) {
    if (options.deadly_row && options.wrap) throw new OptionError("deadly_row=1 needs wrap=0.");
    if (options.grow_at === "head" && options.rivals) throw new OptionError("grow_at=head needs rivals=0.");
    // A deadly row is drawn, but lies outside the field.
    const field = new Field({ ...options, rows: options.rows - options.deadly_row });
    Object.assign(this, { options, random, field });
    this.state = options.wait ? "waiting" : "playing";
    this.snakes = startingSnakes(options, this.field, random);
    [this.player] = this.snakes;
    /** Which of the teams' colours each snake wears. */
    this.teams = random.shuffled(this.snakes.map((snake) => snake.id));
    for (let n = 0; n < options.obstacles; n++) this.#placeHazard(this.walls);
    for (let n = 0; n < options.poison; n++) this.#placeHazard(this.poison);
    this.#stockFood(options.foods + options.rivals);
    this.before = this.position();
  }

  get stepMs() {
    const { tick_ms, speedup_ms } = this.options;
    return Math.max(tick_ms - speedup_ms * this.score, Math.min(tick_ms, FASTEST_TICK_MS));
  }

  /** How much of the time to the next tick has gone. */
  get phase() {
    return this.state === "playing" && this.ticks ? Math.min(1, this.#sinceTickMs / this.stepMs) : 1;
  }

  keyDown(way) {
    if (this.options.turn_on === "press") this.#turn(way);
    else this.#held.add(way);
  }

  keyUp(way) {
    // Losing the focus releases every key, and a dropped key was never down.
    if (this.#held.delete(way)) this.#turn(way);
  }

  #turn(way) {
    const { input } = this.options;
    // "naive" checks a key against the last key, so two inside one tick can reverse the snake.
    const current = input === "last" ? this.player.heading : (this.#turns.at(-1) ?? this.player.heading);
    if (way === OPPOSITE[current] && this.player.body.length > 1) return;
    if (this.state === "waiting") this.state = "playing";
    if (input !== "queue") this.#turns = [way];
    else if (way !== current && this.#turns.length < QUEUED_TURNS) this.#turns.push(way);
  }

  update(ms) {
    this.elapsedMs += ms;
    const { patience_ms, ready_ms } = this.options;
    if (this.state === "waiting" && patience_ms && this.elapsedMs >= patience_ms) this.state = "playing";
    if (this.state !== "playing" || this.elapsedMs <= ready_ms) return;
    this.#sinceTickMs += ms;
    if (this.#sinceTickMs < this.stepMs) return;
    this.#sinceTickMs %= this.stepMs;
    this.#tick();
  }

  /** A copy of all that is drawn. */
  position() {
    const { snakes, food, poison, walls, bonus } = this;
    return structuredClone({ snakes, food, poison, walls, bonus: bonus?.cell });
  }

  truth() {
    const { player, walls, poison, ticks, phase } = this;
    const food = this.bonus ? [...this.food, this.bonus.cell] : this.food;
    const rivals = this.snakes.slice(1).map((snake) => snake.body);
    return { body: player.body, heading: player.heading, food, walls, poison, rivals, ticks, phase };
  }

  load({ body, food = this.food, walls = [], rivals = [] }) {
    this.snakes = [body, ...rivals].map((cells, id) => newSnake(id, cells, this.field));
    Object.assign(this, { player: this.snakes[0], food, walls, state: "playing" });
    this.teams = this.snakes.map((snake) => snake.id);
    this.before = this.position();
  }

  #tick() {
    this.before = this.position();
    this.ticks += 1;
    const ways = this.snakes.map((snake) => (snake.id ? rivalMove(this, snake) : this.#turns.shift()));
    this.#move(ways);
    while (this.options.grow_at === "head" && this.player.fed && this.state === "playing") this.#growAtHead();
  }

  /** The new segment goes in front of the head, so it is one more move, in which the tail stays. */
  #growAtHead() {
    const { vacated } = this.player;
    this.#move([], true);
    this.player.vacated = vacated;
  }

  #move(ways, jumping = false) {
    const moved = this.snakes.map((snake, n) => this.#moved(snake, ways[n] ?? snake.heading, jumping));
    const survivors = moved.filter((snake) => !this.#dies(snake, moved));
    if (survivors[0]?.id !== 0) {
      this.state = "lost"; // the picture stays as it was before the crash
      return;
    }
    this.snakes = survivors;
    [this.player] = survivors;
    this.#clearEaten();
    const full = this.player.body.length + this.walls.length + this.poison.length >= this.field.cells.length;
    if (full || (this.options.rivals && survivors.length === 1)) this.state = "won";
  }

  #moved(snake, heading, jumping) {
    const head = this.field.beside(snake.body[0], heading);
    if (!head) return { ...snake, body: snake.body.slice(0, -1), offBoard: true };
    const fed = holds(this.food, head) || same(this.bonus?.cell ?? [], head);
    const pending = snake.pending + (fed ? this.options.growth : 0);
    // A Battlesnake's tail moves on as it eats, and stays put a tick later.
    const due = (this.options.rivals ? snake.pending : pending) > 0;
    const grows = this.options.grow_at === "head" && fed ? jumping : due;
    return {
      ...snake,
      heading,
      fed,
      body: [head, ...(grows ? snake.body : snake.body.slice(0, -1))],
      vacated: grows ? null : snake.body.at(-1),
      pending: pending - grows,
    };
  }

  #dies(snake, snakes) {
    if (snake.offBoard) return true;
    const [head] = snake.body;
    const reversed = snake.body.length === 2 && same(head, snake.vacated ?? []);
    const hits = (other) =>
      holds(other.body.slice(1), head) ||
      (this.options.tail === "kills" && same(other.vacated ?? [], head)) ||
      (other !== snake && same(other.body[0], head) && lengthOf(other) >= lengthOf(snake));
    const hazard = holds(this.walls, head) || holds(this.poison, head);
    return reversed || hazard || snakes.some((other) => !other.offBoard && hits(other));
  }

  #clearEaten() {
    const { foods, rivals, wall_every, bonus } = this.options;
    const heads = this.snakes.map((snake) => snake.body[0]);
    this.food = this.food.filter((cell) => !holds(heads, cell));
    if (this.bonus && (holds(heads, this.bonus.cell) || this.ticks >= this.bonus.until)) this.bonus = null;
    const extra = rivals && this.food.length >= foods && this.random.chance(EXTRA_FOOD_CHANCE);
    this.#stockFood(extra ? this.food.length + 1 : foods);
    if (!this.player.fed) return;
    this.score += 1;
    this.meal = { cell: this.player.body[0], ms: this.elapsedMs };
    if (wall_every && this.score % wall_every === 0) this.#placeHazard(this.walls);
    const cell = bonus && this.score % BONUS.everyMeals === 0 && this.random.pick(this.#foodCells());
    if (cell) this.bonus = { cell, until: this.ticks + BONUS.ticks };
  }

  #freeCells(besideSnakes = true) {
    const bodies = this.snakes.flatMap(({ body }) => (besideSnakes ? body : [body[0]]));
    const things = [...this.food, ...this.poison, ...this.walls, ...(this.bonus ? [this.bonus.cell] : [])];
    const taken = this.field.indices([...bodies, ...things]);
    return this.field.cells.filter((cell) => !taken.has(this.field.index(cell)));
  }

  /** A head that jumps cannot survive a meal in a corner, so food goes there last. */
  #foodCells(besideSnakes) {
    const free = this.#freeCells(besideSnakes);
    if (this.options.grow_at !== "head") return free;
    const safe = free.filter((cell) => this.field.neighbours(cell).length > 2);
    return safe.length ? safe : free;
  }

  #stockFood(count) {
    while (this.food.length < count) {
      const cell = this.random.pick(this.#foodCells(!this.options.food_on_body));
      if (!cell) return;
      this.food.push(cell);
    }
  }

  /** Hazards keep apart from each other and from the edges, so that they close no cell in. */
  #placeHazard(list) {
    const { cols, rows } = this.field;
    const hazards = [...this.walls, ...this.poison];
    const fits = ([col, row]) =>
      col > 0 && row > 0 && col < cols - 1 && row < rows - 1 &&
      hazards.every(([x, y]) => Math.max(Math.abs(x - col), Math.abs(y - row)) > 1) &&
      this.snakes.every(({ body }) => distance(body[0], [col, row]) > CLEARANCE);
    const cell = this.random.pick(this.#freeCells().filter(fits));
    if (cell) list.push(cell);
  }
}

function newSnake(id, body, field, heading = "right") {
  if (body.length > 1) heading = field.wayTo(body[1], body[0]);
  return { id, body, heading, pending: 0 };
}

/** Each snake has a row to itself, and they start from the two sides by turns. */
function startingSnakes({ length, rivals, deadly_row }, field, random) {
  const { cols, rows } = field;
  if (length > cols - 2) throw new OptionError(`A snake of length ${length} needs cols=${length + 2} or more.`);
  if (rivals >= rows) throw new OptionError(`${rivals} rivals need rows=${rivals + 1 + deadly_row} or more.`);
  const places = Array.from({ length: rivals + 1 }, (_, n) => n);
  return random.shuffled(places).map((place, id) => {
    const row = Math.floor(((place + 0.5) * rows) / places.length);
    const body = Array.from({ length }, (_, n) => [place % 2 ? cols - 1 - length + n : length - n, row]);
    return newSnake(id, body, field, place % 2 ? "left" : "right");
  });
}
