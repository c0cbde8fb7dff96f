/** Ways to draw food. Each takes (pen, colour, x, y, w, h), like SHAPES. */
import { SHAPES, disc, polygon } from "../common/blocks.js";
import { css, lighter } from "../common/colour.js";

const LEAF = [125, 55, 38];

/** Corners by turns on the cell's edge and at `inner` of the way out to it. */
const pointed = (points, inner) => (pen, colour, x, y, w, h) => {
  const corners = Array.from({ length: 2 * points }, (_, n) => {
    const [angle, reach] = [(n * Math.PI) / points, n % 2 ? inner : 1];
    return [x + (w / 2) * (1 + reach * Math.sin(angle)), y + (h / 2) * (1 - reach * Math.cos(angle))];
  });
  polygon(pen, colour, corners);
};

export const FRUITS = {
  square: SHAPES.square,
  circle: SHAPES.circle,
  diamond: pointed(2, 1),
  star: pointed(5, 0.55),
  apple(pen, colour, x, y, w, h) {
    disc(pen, colour, x + w / 2, y + h * 0.56, w * 0.46, h * 0.44);
    disc(pen, lighter(colour, 22), x + w * 0.33, y + h * 0.42, w * 0.09);
    disc(pen, LEAF, x + w * 0.64, y + h * 0.1, w * 0.17, h * 0.09);
  },
  ring(pen, colour, x, y, w, h) {
    pen.strokeStyle = css(colour);
    pen.lineWidth = w / 4;
    pen.beginPath();
    pen.ellipse(x + w / 2, y + h / 2, w * 0.375, h * 0.375, 0, 0, 2 * Math.PI);
    pen.stroke();
  },
};
