/** What is drawn over playable cells. Each takes the Board first. */
import { SHAPES, polygon } from "../common/blocks.js";
import { css, offset } from "../common/colour.js";
import { WAYS } from "./field.js";

const [WHITE, BLACK] = [[0, 0, 100], [0, 0, 0]];

function centredText(pen, text, colour, font, x, y) {
  pen.save();
  Object.assign(pen, { fillStyle: colour, font, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y);
  pen.restore();
}

export function drawScoreText({ pen }, look, score) {
  Object.assign(pen, { fillStyle: css(offset(look.ground, 60)), font: `18px ${look.font}` });
  pen.fillText(`Score: ${score}`, 8, 22);
}

/** Each takes (board, look, score). */
export const OVERLAYS = {
  none() {},
  /** Nearly opaque, so that what passes under it is faint. */
  score_box({ pen, cell: [width, height] }, look, score) {
    const [x, y, w, h] = [0.3 * width, 0.3 * height, 3.4 * width, 1.3 * height];
    pen.fillStyle = css(offset(look.ground, 22), 0.8);
    pen.fillRect(x, y, w, h);
    SHAPES.hollow(pen, offset(look.ground, 55), x, y, w, h, 1);
    const font = `bold ${0.62 * width}px ${look.font}`;
    centredText(pen, `Score ${score}`, css(offset(look.ground, 80)), font, x + w / 2, y + h / 2);
  },
  title({ pen, width, cell: [, height] }, look) {
    const font = `bold ${1.5 * height}px ${look.font}`;
    centredText(pen, "SNAKE", css(offset(look.ground, 70)), font, width / 2, 1.3 * height);
  },
};

/** Dim the board, and show the four arrow keys on a card. */
export function drawHint({ pen, width, height }) {
  pen.fillStyle = css(BLACK, 0.5);
  pen.fillRect(0, 0, width, height);
  const key = Math.min(width, height) / 8;
  const [x, y] = [width / 2, height * 0.36];
  SHAPES.rounded(pen, [0, 0, 12], x - 2.1 * key, y - 1.6 * key, 4.2 * key, 3.2 * key);
  for (const [way, [dx, dy]] of Object.entries(WAYS)) {
    const [keyX, keyY] = [x + 1.1 * key * dx, y + (way === "up" ? -0.55 : 0.55) * key];
    const at = (ahead, side) => [keyX + key * (dx * ahead + dy * side), keyY + key * (dy * ahead + dx * side)];
    SHAPES.rounded(pen, WHITE, keyX - key / 2, keyY - key / 2, key, key);
    polygon(pen, BLACK, [at(0.25, 0), at(-0.18, 0.25), at(-0.18, -0.25)]);
  }
}
