/** Turns keys into actions, with auto-repeat. */

const SHIFTS = ["left", "right"];

export class Controls {
  #down = new Set();
  #seen = new Set();
  #pressed = [];
  #shift = null;
  #untilRepeatMs = 0;

  constructor(options) {
    this.options = options;
  }

  keyDown(action) {
    this.#down.add(action);
    this.#pressed.push(action);
  }

  keyUp(action) {
    this.#down.delete(action);
  }

  isDown(action) {
    return this.#down.has(action);
  }

  /** This frame's actions. Polling misses a key that went down and up since the last frame. */
  poll(ms) {
    const polled = this.options.input === "polled";
    const actions = polled ? [...this.#down].filter((action) => !this.#seen.has(action)) : this.#pressed;
    this.#seen = new Set(this.#down);
    this.#pressed = [];
    const fresh = actions.findLast((action) => SHIFTS.includes(action));
    if (fresh) [this.#shift, this.#untilRepeatMs] = [fresh, this.options.das_ms];
    else actions.push(...this.#repeats(ms));
    return actions;
  }

  *#repeats(ms) {
    if (!this.isDown(this.#shift)) {
      this.#shift = SHIFTS.find((action) => this.isDown(action));
      this.#untilRepeatMs = this.options.das_ms;
      return;
    }
    for (this.#untilRepeatMs -= ms; this.#untilRepeatMs <= 0; this.#untilRepeatMs += this.options.arr_ms) {
      yield this.#shift;
    }
  }
}
