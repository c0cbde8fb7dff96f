/** What is drawn around a meal just after it. `age` goes from 0 to 1 over EFFECT_MS. */
import { css, lighter, turned } from "../common/colour.js";

export const EFFECT_MS = 600;
const GLOW_CELLS = 2.5;
const PARTICLES = { count: 24, fastestCells: 3.5, fallCells: 0.8 };

export function drawGlow(pen, colour, [x, y], width, age) {
  const radius = width * GLOW_CELLS * (0.6 + 0.4 * age);
  pen.fillStyle = pen.createRadialGradient(x, y, 0, x, y, radius);
  pen.fillStyle.addColorStop(0, css(lighter(colour, 15), 0.75 * (1 - age)));
  pen.fillStyle.addColorStop(1, css(colour, 0));
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

export function drawParticles(pen, colour, [x, y], width, age, random) {
  const { count, fastestCells, fallCells } = PARTICLES;
  for (let n = 0; n < count; n++) {
    const angle = random.between(0, 2 * Math.PI);
    const reach = width * random.between(0.8, fastestCells) * age * (2 - age);
    const side = width * random.between(0.15, 0.4) * (1 - age / 2);
    const fall = width * fallCells * age ** 2;
    pen.fillStyle = css(turned(colour, random.pick([0, 0, 25, 50])), 1 - age ** 2);
    pen.fillRect(x + reach * Math.cos(angle) - side / 2, y + reach * Math.sin(angle) + fall - side / 2, side, side);
  }
}
