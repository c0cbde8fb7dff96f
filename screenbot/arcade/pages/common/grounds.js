/** What an empty board looks like. Each painter takes (pen, colour, board, random). */
import { disc } from "./blocks.js";
import { css, offset, turned } from "./colour.js";

function eachCell({ cols, rows, cell: [width, height] }, paint) {
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) paint(col * width, row * height, width, height, col, row);
  }
}

const shading = (isShaded) => (pen, colour, board) => {
  pen.fillStyle = css(offset(colour, 4));
  eachCell(board, (x, y, w, h, col, row) => isShaded(col, row) && pen.fillRect(x, y, w, h));
};

export const GROUNDS = {
  plain() {},
  checker: shading((col, row) => (col + row) % 2),
  stripes: shading((col) => col % 2),
  lines(pen, colour, board) {
    pen.fillStyle = css(offset(colour, 7));
    eachCell(board, (x, y, w, h, col, row) => {
      if (col) pen.fillRect(x, y, 1, h);
      if (row) pen.fillRect(x, y, w, 1);
    });
  },
  tiles(pen, colour, board) {
    pen.fillStyle = css(offset(colour, 6));
    eachCell(board, (x, y, w, h) => pen.fillRect(x + 1, y + 1, w - 2, h - 2));
  },
  dots(pen, colour, board) {
    eachCell(board, (x, y, w, h) => disc(pen, offset(colour, 12), x + w / 2, y + h / 2, w / 12));
  },
  gradient(pen, colour, { width, height }) {
    pen.fillStyle = pen.createLinearGradient(0, 0, width / 3, height);
    pen.fillStyle.addColorStop(0, css(colour));
    pen.fillStyle.addColorStop(1, css(offset(turned(colour, 40), 12)));
    pen.fillRect(0, 0, width, height);
  },
  /** Soft blots, like a dimmed photograph. */
  photo(pen, colour, { width, height }, random) {
    for (let n = 0; n < 30; n++) {
      const [x, y] = [random.between(0, width), random.between(0, height)];
      const blot = [random.whole(0, 359), 35, offset(colour, random.whole(2, 14))[2]];
      pen.fillStyle = pen.createRadialGradient(x, y, 0, x, y, random.between(30, 140));
      pen.fillStyle.addColorStop(0, css(blot));
      pen.fillStyle.addColorStop(1, css(blot, 0));
      pen.fillRect(0, 0, width, height);
    }
  },
};
