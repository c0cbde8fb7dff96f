/**
 * All that surrounds a game: its clock, keys, pause, restart and counts.
 *
 * A game has `state` ("waiting", "playing", "lost" or "won"), `score`, `stepMs`, `keyDown(action)`,
 * `keyUp(action)`, `update(ms)` and `truth()`. A view has `board`, `draw(game)`, `layout()`,
 * `counts(game)` and `banner(game)`.
 */
import { OptionError } from "./options.js";
import { Random } from "./random.js";

const FRAME_MS = 16;
const LONGEST_FRAME_MS = 50; // after a stall the game goes on from where it was, and does not race
const PAINT_MS = 250; // for a new window to show its first frame
const RESTART_KEYS = ["Enter", "KeyR"];
const PAUSE_KEYS = ["KeyP", "Escape"];

const hasEnded = (game) => game.state === "lost" || game.state === "won";

class Cabinet {
  tally = { best: 0, games: 0, wins: 0 };
  #paused = false;
  #endedMs = 0;
  #reported = "";
  #reporting = onScreen(); // the first report tells `demo` that there is something to look at

  constructor({ options, newGame, view, keys, help }) {
    Object.assign(this, { options, newGame, view, keys });
    this.losses = new Random(options.seed, "dropped keys");
    this.game = newGame(0);
    show("help", `${help} · P pauses`);
  }

  keyDown(code) {
    if (hasEnded(this.game)) {
      if (RESTART_KEYS.includes(code)) this.#restart();
    } else if (PAUSE_KEYS.includes(code)) {
      this.#paused = !this.#paused;
    } else if (code in this.keys && !this.#paused && !this.losses.chance(this.options.drop_keys)) {
      this.game.keyDown(this.keys[code]);
    }
  }

  keyUp(code) {
    if (code in this.keys) this.game.keyUp(this.keys[code]);
  }

  update(ms) {
    if (hasEnded(this.game)) {
      this.#endedMs += ms;
      if (this.options.again_ms && this.#endedMs >= this.options.again_ms) this.#restart();
    } else if (!this.#paused) {
      this.game.update(ms);
      this.tally.best = Math.max(this.tally.best, this.game.score);
      if (hasEnded(this.game)) this.#finish();
    }
  }

  draw() {
    this.view.draw(this.game);
    show("counts", this.view.counts(this.game, this.tally));
    show("banner", this.#banner());
    const count = JSON.stringify(this.tally);
    if (count !== this.#reported) {
      this.#reported = count;
      this.#reporting = this.#reporting.then(() => report(count)); // in turn, so the last one wins
    }
  }

  #banner() {
    if (this.#paused) return "Paused\nPress P";
    if (!hasEnded(this.game)) return this.view.banner?.(this.game) ?? "";
    if (this.options.over !== "banner") return "";
    return `${this.game.state === "won" ? "You win" : "Game over"}\nPress Enter`;
  }

  #finish() {
    this.tally.games += 1;
    this.tally.wins += this.game.state === "won";
    if (this.options.over === "dialog") alert("Game over");
    if (["dialog", "restart"].includes(this.options.over)) this.#restart();
  }

  #restart() {
    this.#endedMs = 0;
    this.game = this.newGame(this.tally.games);
  }
}

/** Touching the page only when the text changes keeps the browser from drawing it again. */
function show(id, text) {
  const element = document.getElementById(id);
  if (element.textContent !== text) element.textContent = text;
  if (element.hidden !== !text) element.hidden = !text;
}

const onScreen = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, PAINT_MS)));

/** Any file server can serve these pages, and then nobody is listening. */
const report = (body) => fetch("report", { method: "POST", body }).catch(() => {});

function listen(cabinet) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code in cabinet.keys) event.preventDefault();
    if (!event.repeat) cabinet.keyDown(event.code);
  });
  addEventListener("keyup", (event) => cabinet.keyUp(event.code));
  addEventListener("blur", () => Object.keys(cabinet.keys).forEach((code) => cabinet.keyUp(code)));
}

function runInRealTime(cabinet) {
  let last;
  requestAnimationFrame(function frame(now) {
    cabinet.update(Math.min(now - (last ?? now), LONGEST_FRAME_MS));
    cabinet.draw();
    last = now;
    requestAnimationFrame(frame);
  });
}

/** `window.arcade`, for tests. With `clock=manual` time passes only through it. */
function controls(cabinet) {
  const truth = () => {
    const { game, tally } = cabinet;
    return { ...game.truth(), state: game.state, over: hasEnded(game), score: game.score, ...tally };
  };
  const advance = (ms) => {
    do {
      cabinet.update(Math.min(ms, FRAME_MS));
      ms -= FRAME_MS;
    } while (ms > 0);
    cabinet.draw();
    return truth();
  };
  return {
    options: cabinet.options,
    truth,
    advance,
    layout: () => cabinet.view.layout(),
    redraws: () => cabinet.view.board.redraws,
    step: () => advance(cabinet.game.stepMs),
    press(...codes) {
      for (const code of codes) {
        cabinet.keyDown(code);
        cabinet.update(0);
        cabinet.keyUp(code);
        cabinet.update(0);
      }
      return advance(0);
    },
    load(position) {
      cabinet.game.load(position);
      return advance(0);
    },
  };
}

/** `build` gives the parts that a Cabinet takes. */
export function start(build) {
  try {
    const cabinet = new Cabinet(build());
    listen(cabinet);
    cabinet.draw();
    if (cabinet.options.clock === "real") runInRealTime(cabinet);
    window.arcade = controls(cabinet);
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    document.body.textContent = error.message;
    window.arcade = { error: error.message };
    report(JSON.stringify(window.arcade));
  }
}
