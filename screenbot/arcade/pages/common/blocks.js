/** Ways to draw one cell. */
import { css, lighter } from "./colour.js";

export function polygon(pen, colour, points) {
  pen.fillStyle = css(colour);
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.fill();
}

export function disc(pen, colour, x, y, radiusX, radiusY = radiusX) {
  pen.fillStyle = css(colour);
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
  pen.fill();
}

function square(pen, colour, x, y, w, h) {
  pen.fillStyle = css(colour);
  pen.fillRect(x, y, w, h);
}

function hollow(pen, colour, x, y, w, h, thickness = Math.max(2, Math.round(w / 8))) {
  pen.strokeStyle = css(colour);
  pen.lineWidth = thickness;
  pen.strokeRect(x + thickness / 2, y + thickness / 2, w - thickness, h - thickness);
}

/** Each takes (pen, colour, x, y, w, h). */
export const SHAPES = {
  square,
  hollow,
  rounded(pen, colour, x, y, w, h) {
    pen.fillStyle = css(colour);
    pen.beginPath();
    pen.roundRect(x, y, w, h, w / 5);
    pen.fill();
  },
  circle: (pen, colour, x, y, w, h) => disc(pen, colour, x + w / 2, y + h / 2, w / 2, h / 2),
  outlined(pen, colour, x, y, w, h) {
    square(pen, colour, x, y, w, h);
    hollow(pen, lighter(colour, -25), x, y, w, h, Math.max(1, Math.round(w / 14)));
  },
  bevelled(pen, colour, x, y, w, h) {
    square(pen, lighter(colour, -15), x, y, w, h);
    polygon(pen, lighter(colour, 15), [[x, y], [x + w, y], [x, y + h]]);
    square(pen, colour, x + w / 6, y + h / 6, (w * 2) / 3, (h * 2) / 3);
  },
  glossy(pen, colour, x, y, w, h) {
    pen.fillStyle = pen.createLinearGradient(x, y, x, y + h);
    pen.fillStyle.addColorStop(0, css(lighter(colour, 16)));
    pen.fillStyle.addColorStop(1, css(lighter(colour, -10)));
    pen.fillRect(x, y, w, h);
  },
  studded(pen, colour, x, y, w, h) {
    hollow(pen, colour, x, y, w, h);
    square(pen, colour, x + w * 0.28, y + h * 0.28, w * 0.44, h * 0.44);
  },
  /** Pixel art: a tile with a glint and two specks. */
  sprite(pen, colour, x, y, w, h) {
    square(pen, colour, x, y, w, h);
    for (const [col, row, shade] of [[1, 1, 30], [2, 1, 30], [1, 2, 30], [4, 3, -18], [3, 4, -18]]) {
      square(pen, lighter(colour, shade), x + (col * w) / 6, y + (row * h) / 6, w / 6, h / 6);
    }
  },
};

/** Draw in the cell at `col`, `row` (which may be fractional), with `gap` pixels between cells. */
export function drawCell(pen, shape, colour, [col, row], [width, height], gap = 0) {
  const before = Math.floor(gap / 2);
  shape(pen, colour, col * width + before, row * height + before, width - gap, height - gap);
}
