/**
 * `colours` go with KINDS. `stack` is "same", "darker" or "grey": how a piece changes as it locks.
 * `ghost` is one of GHOSTS in view.js. `levelHue` turns the palette at each level, in degrees.
 */
import { SHAPES } from "../common/blocks.js";
import { isDark, randomInk } from "../common/colour.js";
import { PLAIN_PAGE, randomPage } from "../common/page.js";
import { KINDS } from "./pieces.js";

const USUAL_HUES = [188, 48, 285, 125, 355, 222, 27];

const NIGHT = {
  ...PLAIN_PAGE,
  cell: 30,
  page: [222, 28, 17],
  ground: [222, 35, 8],
  frameColour: [222, 22, 42],
  pattern: "lines",
  colours: USUAL_HUES.map((hue) => [hue, 75, 56]),
  shape: "rounded",
  gap: 2,
  stack: "same",
  ghost: "translucent",
  levelHue: 0,
  previewScale: 0.75,
  greyRows: 0,
  openTop: false,
};

export const LOOKS = {
  night: NIGHT,
  flat: {
    ...NIGHT,
    ...{ cell: 24, page: [0, 0, 7], ground: [0, 0, 0], frame: 1, frameColour: [0, 0, 30] },
    ...{ shape: "square", gap: 0, previewScale: 1 },
  },
  retro: {
    ...NIGHT,
    ...{ cell: 28, page: [0, 0, 35], ground: [0, 0, 0], pattern: "plain", font: "monospace" },
    ...{ frame: 6, frameColour: [185, 60, 75], shape: "sprite", previewScale: 1, ghost: "outline", levelHue: 50 },
    colours: KINDS.map((_, n) => [[220, 90, 55], [195, 90, 60], [220, 30, 85]][n % 3]),
  },
  paper: {
    ...NIGHT,
    ...{ cell: 27.2, aspect: 0.94, page: [40, 25, 86], ground: [45, 60, 97], pattern: "stripes", font: "serif" },
    ...{ frame: 1, frameColour: [30, 20, 25], shape: "outlined", gap: 0, ghost: "outline", greyRows: 2 },
  },
  wire: { ...NIGHT, page: [0, 0, 24], ground: [0, 0, 24], pattern: "plain", frame: 1, shape: "hollow" },
  open: { ...NIGHT, page: NIGHT.ground, pattern: "plain", openTop: true },
  bare: { ...NIGHT, page: NIGHT.ground, pattern: "dots", frame: 0 },
  glass: { ...NIGHT, page: [200, 30, 22], ground: [200, 30, 18], pattern: "photo", frame: 1, ghost: "faint" },
  slate: { ...NIGHT, shape: "sprite", gap: 0, colours: USUAL_HUES.map((hue) => [hue, 35, 22]), ghost: "faint" },
  lagoon: { ...NIGHT, ground: [188, 75, 46], page: [188, 50, 20], shape: "outlined", gap: 0, ghost: "shadow" },
  jewel: {
    ...NIGHT,
    ...{ page: [265, 40, 5], ground: [265, 40, 10], pattern: "photo", frameColour: [45, 60, 55] },
    ...{ shape: "bevelled", gap: 0, stack: "darker", ghost: "bright" },
  },
};

export function randomLook(random) {
  const page = randomPage(random);
  const ink = (hue) => randomInk(random, page.ground, hue);
  const anyInk = () => ink(random.whole(0, 359));
  const [single, [, saturation, lightness]] = [anyInk(), anyInk()];
  const usual = USUAL_HUES.map((hue) => [hue, saturation, lightness]);
  return {
    ...page,
    cell: random.whole(16, 32) + (random.chance(0.2) ? random.next() : 0),
    colours: random.pick([usual, usual, KINDS.map(anyInk), KINDS.map(() => single)]),
    shape: random.pick(["square", "square", ...Object.keys(SHAPES).filter((name) => name !== "hollow")]),
    gap: random.pick([0, 0, 1, 2, 3]),
    stack: random.pick(["same", "same", "same", "darker", "grey"]),
    ghost: random.pick(["translucent", "translucent", "outline", "shadow", ...(isDark(page.ground) ? ["bright"] : [])]),
    levelHue: random.pick([0, 0, 0, 70]),
    previewScale: random.pick([1, 1, random.between(0.55, 0.9)]),
    greyRows: random.pick([0, 0, 0, 0, 0, 2]),
  };
}
