/** A rival looks one move ahead: for room enough, then for safety from longer heads, then for food. */
import { WAYS, holds, lengthOf } from "./field.js";

const CRAMPED = 1000;
const HEAD_ON = 300;

export function rivalMove(game, snake) {
  const { field, random } = game;
  const staying = game.snakes.flatMap(({ body, pending }) => (pending ? body : body.slice(0, -1)));
  const blocked = field.indices([...staying, ...game.walls, ...game.poison]);
  const threatened = game.snakes
    .filter((other) => other !== snake && lengthOf(other) >= lengthOf(snake))
    .flatMap((other) => field.neighbours(other.body[0]));
  let best = { way: snake.heading, cost: Infinity };
  for (const way of Object.keys(WAYS)) {
    const cell = field.beside(snake.body[0], way);
    if (!cell || blocked.has(field.index(cell))) continue;
    const steps = stepsFrom(cell, field, blocked);
    const toFood = Math.min(field.cols + field.rows, ...game.food.map((f) => steps.get(field.index(f)) ?? Infinity));
    const shortfall = Math.max(0, 1 - steps.size / lengthOf(snake));
    const cost = CRAMPED * shortfall + HEAD_ON * holds(threatened, cell) + toFood + random.next();
    if (cost < best.cost) best = { way, cost };
  }
  return best.way;
}

/** The steps to each cell that can be reached, by its index. */
function stepsFrom(start, field, blocked) {
  const steps = new Map([[field.index(start), 0]]);
  const queue = [start];
  for (const cell of queue) {
    for (const next of field.neighbours(cell)) {
      if (blocked.has(field.index(next)) || steps.has(field.index(next))) continue;
      steps.set(field.index(next), steps.get(field.index(cell)) + 1);
      queue.push(next);
    }
  }
  return steps;
}
