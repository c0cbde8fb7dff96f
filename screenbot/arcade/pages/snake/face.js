/** A cartoon head that is larger than its cell: bulging eyes, a mouth that opens, and a tongue. */
import { disc } from "../common/blocks.js";
import { css, lighter } from "../common/colour.js";
import { WAYS } from "./field.js";

const [WHITE, PUPIL, TONGUE] = [[0, 0, 100], [225, 50, 15], [352, 80, 52]];
const FLICK = { everyMs: 1300, lastsMs: 400 };
const GAPE = { fromCells: 3, fullAtCells: 1.5 };

/** How far the tongue is out, from 0 to 1. */
export function tongueAt(ms) {
  const into = (ms % FLICK.everyMs) - (FLICK.everyMs - FLICK.lastsMs);
  return into > 0 ? Math.sin((Math.PI * into) / FLICK.lastsMs) : 0;
}

/** How far the mouth is open, from 0 to 1. */
export function gapeAt([x, y], food) {
  const nearest = Math.min(...food.map(([col, row]) => Math.hypot(col - x, row - y)));
  return Math.max(0, Math.min(1, (GAPE.fromCells - nearest) / (GAPE.fromCells - GAPE.fullAtCells)));
}

/** The angle of a head that turns in the first half of a step. */
export function angleAt(from, to, phase) {
  const [[ax, ay], [bx, by]] = [WAYS[from], WAYS[to]];
  const turn = Math.atan2(ax * by - ay * bx, ax * bx + ay * by);
  return Math.atan2(ay, ax) + turn * Math.min(1, 2 * phase);
}

export function drawFace(pen, colour, [x, y], width, { angle, gape, tongue }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(width, width); // lengths are now in cells, and the head points along x
  if (tongue && !gape) drawTongue(pen, 0.5 + 0.7 * tongue);
  disc(pen, colour, 0.1, 0, 0.48, 0.44);
  if (gape) drawMouth(pen, colour, gape);
  for (const side of [-1, 1]) {
    disc(pen, colour, -0.2, side * 0.34, 0.27);
    disc(pen, WHITE, -0.2, side * 0.34, 0.19);
    disc(pen, PUPIL, -0.14, side * 0.33, 0.1);
    if (!gape) disc(pen, lighter(colour, -22), 0.4, side * 0.14, 0.035);
  }
  pen.restore();
}

function drawMouth(pen, colour, gape) {
  disc(pen, colour, 0.35, 0, 0.2 + 0.28 * gape, 0.36 + 0.26 * gape);
  disc(pen, lighter(colour, -32), 0.39, 0, 0.33 * gape, 0.26 + 0.24 * gape);
  for (const side of [-1, 1]) disc(pen, WHITE, 0.28, side * 0.25, 0.1 * gape, 0.06 * gape);
}

function drawTongue(pen, reach) {
  Object.assign(pen, { strokeStyle: css(TONGUE), lineWidth: 0.09, lineCap: "round" });
  pen.beginPath();
  for (const side of [-1, 1]) {
    pen.moveTo(0, 0);
    pen.lineTo(reach - 0.16, 0);
    pen.lineTo(reach, side * 0.11);
  }
  pen.stroke();
}
