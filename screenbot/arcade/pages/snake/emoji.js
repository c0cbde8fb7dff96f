/** Many-coloured pictures that stand in for emoji, so that no font is needed. */
import { disc, polygon } from "../common/blocks.js";
import { css, lighter } from "../common/colour.js";

const [WHITE, DARK, LEAF, CRUST] = [[0, 0, 98], [20, 45, 18], [115, 55, 40], [32, 65, 58]];

const bright = (random) => [random.whole(0, 359), random.whole(70, 95), random.whole(50, 65)];

function bar(pen, colour, top, height) {
  pen.fillStyle = css(colour);
  pen.fillRect(0.06, top, 0.88, height);
}

/** Each paints in a square of side 1. */
const FOODS = [
  function berries(pen, random) {
    const colour = bright(random);
    disc(pen, LEAF, 0.55, 0.14, 0.26, 0.11);
    for (const [x, y] of [[0.24, 0.38], [0.5, 0.36], [0.76, 0.38], [0.37, 0.6], [0.63, 0.6], [0.5, 0.82]]) {
      disc(pen, lighter(colour, random.whole(-14, 8)), x, y, 0.16);
      disc(pen, WHITE, x - 0.05, y - 0.05, 0.035);
    }
  },
  function slice(pen, random) {
    polygon(pen, [46, 95, 62], [[0.08, 0.16], [0.92, 0.16], [0.5, 1]]);
    bar(pen, CRUST, 0.04, 0.16);
    for (const [x, y] of [[0.35, 0.34], [0.64, 0.38], [0.49, 0.62]]) disc(pen, bright(random), x, y, 0.1);
  },
  function doughnut(pen, random) {
    disc(pen, CRUST, 0.5, 0.5, 0.48);
    disc(pen, bright(random), 0.5, 0.47, 0.41);
    disc(pen, DARK, 0.5, 0.48, 0.13);
    for (let n = 0; n < 8; n++) {
      disc(pen, bright(random), 0.5 + 0.28 * Math.cos(n * 0.8), 0.47 + 0.28 * Math.sin(n * 0.8), 0.05);
    }
  },
  function burger(pen, random) {
    disc(pen, CRUST, 0.5, 0.32, 0.44, 0.26);
    disc(pen, CRUST, 0.5, 0.78, 0.44, 0.16);
    [LEAF, bright(random), DARK].forEach((colour, n) => bar(pen, colour, 0.4 + 0.12 * n, 0.12));
  },
  function cone(pen, random) {
    polygon(pen, CRUST, [[0.24, 0.5], [0.76, 0.5], [0.5, 1]]);
    for (const [x, y] of [[0.33, 0.44], [0.67, 0.44], [0.5, 0.22]]) disc(pen, bright(random), x, y, 0.21);
  },
];

function animal(pen, random) {
  const [fur, ears] = [bright(random), bright(random)];
  const earHeight = random.between(0.12, 0.2);
  for (const x of [0.2, 0.8]) disc(pen, ears, x, 0.2, 0.16, earHeight);
  disc(pen, fur, 0.5, 0.56, 0.46, 0.42);
  disc(pen, lighter(fur, 28), 0.5, 0.73, 0.25, 0.19);
  for (const x of [0.32, 0.68]) {
    disc(pen, WHITE, x, 0.44, 0.11);
    disc(pen, DARK, x, 0.45, 0.06);
  }
  disc(pen, [350, 70, 42], 0.5, 0.76, random.between(0.07, 0.16), random.between(0.04, 0.1));
}

const fitted = (paint) => (random) => (pen, _colour, x, y, w, h) => {
  pen.save();
  pen.translate(x, y);
  pen.scale(w, h);
  paint(pen, random);
  pen.restore();
};

/** Each takes a Random, which chooses the picture, and gives a shape like those of SHAPES. */
export const foodEmoji = fitted((pen, random) => random.pick(FOODS)(pen, random));
export const headEmoji = fitted(animal);
