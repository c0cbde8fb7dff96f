/**
 * `shape` is one of SHAPES, or "tube" for a joined body. `shading` says how the body's colour
 * changes towards the tail. `head` is "eyes", "colour", "face", "emoji" or "none". Foods take
 * `fruits` by turns.
 */
import { SHAPES } from "../common/blocks.js";
import { offset, randomInk } from "../common/colour.js";
import { PLAIN_PAGE, randomPage } from "../common/page.js";
import { FRUITS } from "./fruits.js";

const NIGHT = {
  ...PLAIN_PAGE,
  cell: 40,
  page: [222, 28, 17],
  ground: [222, 35, 8],
  frameColour: [222, 22, 42],
  pattern: "lines",
  snake: [148, 62, 48],
  shape: "rounded",
  gap: 4,
  shading: "even",
  taper: false,
  head: "eyes",
  fruits: [{ shape: "circle", colour: [355, 85, 60] }],
  pulse: false,
  glow: false,
  wall: [222, 10, 55],
  poison: [285, 70, 60],
  scoreOnBoard: false,
};

const LCD_INK = [90, 25, 16];
const TINY_INK = [215, 70, 35];

export const LOOKS = {
  night: NIGHT,
  meadow: {
    ...NIGHT,
    ...{ cell: 32, page: [100, 38, 27], ground: [84, 58, 62], pattern: "checker" },
    ...{ frame: 20, frameColour: [98, 42, 38], wall: [98, 42, 30] },
    ...{ snake: [224, 78, 58], shape: "tube", gap: 8, shading: "fade", taper: true },
    ...{ fruits: [{ shape: "apple", colour: [8, 80, 52] }], pulse: true },
  },
  lcd: {
    ...NIGHT,
    ...{ cell: 30, page: [76, 28, 66], ground: [76, 28, 66], pattern: "plain", font: "monospace" },
    ...{ frame: 4, frameColour: LCD_INK, wall: [90, 15, 40] },
    ...{ snake: LCD_INK, shape: "square", gap: 2, head: "none" },
    fruits: [{ shape: "ring", colour: LCD_INK }],
  },
  neon: {
    ...NIGHT,
    ...{ cell: 36, page: [265, 50, 4], ground: [265, 60, 8], pattern: "gradient", frameColour: [300, 90, 55] },
    ...{ snake: [180, 95, 52], shading: "rainbow", head: "colour", glow: true, pulse: true },
    fruits: [{ shape: "star", colour: [52, 100, 58] }],
  },
  paper: {
    ...NIGHT,
    ...{ cell: 27.2, aspect: 0.94, page: [40, 25, 86], ground: [45, 60, 97], pattern: "plain", font: "serif" },
    ...{ frame: 1, frameColour: [30, 20, 25], scoreOnBoard: true },
    ...{ snake: [205, 55, 48], shape: "outlined", gap: 0, head: "none" },
    fruits: [{ shape: "apple", colour: [0, 75, 50] }, { shape: "diamond", colour: [32, 95, 50] }],
  },
  tiny: {
    ...NIGHT,
    ...{ cell: 8, page: [0, 0, 100], ground: [0, 0, 93], pattern: "plain", frame: 1, frameColour: [0, 0, 20] },
    ...{ snake: TINY_INK, shape: "square", gap: 1, head: "none" },
    fruits: [{ shape: "square", colour: TINY_INK }],
  },
};

export const TEAMS = Object.entries({
  green: [140, 62, 45],
  blue: [215, 85, 56],
  yellow: [48, 90, 50],
  purple: [285, 62, 58],
  cyan: [182, 75, 48],
  orange: [24, 90, 48],
  pink: [325, 80, 74],
  grey: [0, 0, 58],
}).map(([name, colour]) => ({ name, colour }));

/** `look`, with the parts that options replace. */
export function restyled(look, options) {
  const given = ["head", "shape", "shading"].filter((name) => options[name] !== "look");
  return { ...look, ...Object.fromEntries(given.map((name) => [name, options[name]])) };
}

/** With rivals, colour is what tells the snakes and the food apart. */
export const forTeams = (look) => ({ ...look, shading: "even", fruits: NIGHT.fruits });

export function randomLook(random) {
  const page = randomPage(random);
  const hue = random.whole(0, 359);
  const ink = (low, high) => randomInk(random, page.ground, hue + random.whole(low, high));
  const fruit = () => ({ shape: random.pick(Object.keys(FRUITS)), colour: ink(110, 230) });
  const cell = random.whole(14, 42);
  return {
    ...page,
    cell: cell + (random.chance(0.2) ? random.next() : 0),
    snake: ink(0, 0),
    shape: random.pick(["square", "square", "tube", "tube", ...Object.keys(SHAPES)]),
    gap: random.pick([0, 0, 1, 2, Math.round(cell / 6)]),
    shading: random.pick(["even", "even", "even", "fade", "banded", "rainbow"]),
    taper: random.chance(0.15),
    head: random.pick(["none", "none", "colour", "eyes"]),
    fruits: Array.from({ length: random.pick([1, 1, 1, 3]) }, fruit),
    pulse: random.chance(0.25),
    glow: random.chance(0.15),
    wall: [0, 0, offset(page.ground, 40)[2]],
    poison: ink(270, 300),
    scoreOnBoard: random.chance(0.15),
  };
}
