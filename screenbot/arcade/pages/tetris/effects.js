/** What polished games draw over the board. Each `age` goes from 0 to 1 over EFFECT_MS. */
import { css } from "../common/colour.js";

export const EFFECT_MS = 450;
const SPARKS = { each: 8, riseCells: 7, spreadCells: 1.2 };
const FLIGHT_CELLS = 9;
const WORDS = ["SINGLE", "DOUBLE", "TRIPLE", "TETRIS"];

/** How far the board has swung after a drop, from 0 to 1. */
export const swing = (age) => (age < 1 ? Math.sin(Math.PI * Math.sqrt(age)) * (1 - age / 2) : 0);

export function drawSparks(pen, cells, [width, height], age, random) {
  pen.fillStyle = css([50, 100, 85], 1 - age ** 2);
  for (const [col, row] of cells) {
    for (let n = 0; n < SPARKS.each; n++) {
      const x = col + 0.5 + age * random.between(-1, 1) * SPARKS.spreadCells;
      const y = row - age * random.between(0, SPARKS.riseCells);
      const side = width * random.between(0.1, 0.3);
      pen.fillRect(x * width, y * height, side, side);
    }
  }
}

export function drawWord(pen, rows, { width, height }, age) {
  Object.assign(pen, { font: `bold ${width / 5}px sans-serif`, textAlign: "center" });
  pen.fillStyle = css([0, 0, 100], 1 - age ** 4);
  pen.fillText(WORDS[rows - 1], width / 2, height * (0.45 - 0.1 * age));
}

/** Where the block that was in this cell of a cleared row has got to. */
export function flown([col, row], cols, age) {
  const outward = (2 * col + 1) / cols - 1;
  return [col + outward * age * FLIGHT_CELLS, row - age * FLIGHT_CELLS * (1 - Math.abs(outward) / 2)];
}
