/** The canvas of playable cells, sized to fit the window, with its background painted once. */
import { css } from "./colour.js";
import { GROUNDS } from "./grounds.js";
import { Random } from "./random.js";

const MARGIN = [60, 150]; // the window's pixels that the frame, header and help need
const SMALLEST_CELL = 6;

export function boxOf(element) {
  const { left, top } = element.getBoundingClientRect();
  const { clientLeft, clientTop, clientWidth: width, clientHeight: height } = element;
  // The browser draws an element from the nearest whole pixel.
  return { left: Math.round(left + clientLeft), top: Math.round(top + clientTop), width, height };
}

/** Size a canvas in the page's pixels, sharp on any screen, and give its pen. */
export function penFor(canvas, width, height) {
  [width, height] = [Math.round(width), Math.round(height)];
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d", { alpha: false });
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

export class Board {
  redraws = 0;
  #drawn;

  /** `besideCols` is the room, in cells, that panels take beside the board. */
  constructor({ cols, rows, cell, seed }, look, besideCols = 0) {
    const room = Math.min(
      (innerWidth - MARGIN[0]) / (cols + besideCols),
      (innerHeight - MARGIN[1]) / rows / look.aspect,
    );
    const side = cell || Math.max(SMALLEST_CELL, Math.min(look.cell, Math.floor(room)));
    const [width, height] = [Math.round(cols * side), Math.round(rows * side * look.aspect)];
    Object.assign(this, { cols, rows, width, height, cell: [width / cols, height / rows] });
    this.canvas = document.getElementById("board");
    this.pen = penFor(this.canvas, width, height);
    this.ground = penFor(document.createElement("canvas"), width, height);
    this.ground.fillStyle = css(look.ground);
    this.ground.fillRect(0, 0, width, height);
    GROUNDS[look.pattern](this.ground, look.ground, this, new Random(seed, "ground"));
  }

  /** Wipe the board and call `paint`, unless `scene` is what it already shows. */
  redraw(scene, paint) {
    const text = JSON.stringify(scene);
    if (text === this.#drawn) return;
    this.#drawn = text;
    this.redraws += 1;
    this.pen.drawImage(this.ground.canvas, 0, 0, this.width, this.height);
    paint();
  }

  layout() {
    return { board: boxOf(this.canvas), cols: this.cols, rows: this.rows };
  }
}
