import { start } from "../common/cabinet.js";
import { choice, flag, number, readOptions, whole } from "../common/options.js";
import { Random } from "../common/random.js";
import { TetrisGame } from "./game.js";
import { LOOKS, randomLook } from "./looks.js";
import { TetrisView } from "./view.js";

const OPTIONS = {
  look: choice(...Object.keys(LOOKS), "random"),
  cols: whole(10, 4, 40),
  rows: whole(20, 6, 60),
  gravity_ms: number(800, 1, 60000),
  speedup: number(0.05, 0, 0.5),
  lock_ms: whole(500, 0, 600000),
  entry_ms: whole(0, 0, 5000),
  clear_ms: whole(0, 0, 5000),
  countdown: whole(0, 0, 10),
  input: choice("polled", "events"),
  das_ms: whole(150, 0, 5000),
  arr_ms: whole(33, 1, 1000),
  soft_ms: whole(25, 1, 1000),
  hard_drop: flag(true),
  hold: flag(true),
  previews: whole(5, 0, 6),
  ghost: flag(true),
  bag: flag(true),
  kicks: flag(true),
  rotation: choice("both", "cw", "ccw"),
  spawn: choice("top", "peek", "above", "left", "random"),
  garbage_every: whole(0, 0, 1000),
  goal: whole(0, 0, 1000000),
  dig: whole(0, 0, 1000000),
  half_turn: flag(false),
  jolt: whole(0, 0, 20),
  slide: flag(false),
  glide_ms: whole(0, 0, 1000),
  sway: whole(0, 0, 60),
  sparks: flag(false),
  words: flag(false),
  fly: flag(false),
  level_lines: whole(10, 1, 1000),
  keys: choice("arrows", "wasd", "jk"),
};

const MODES = {
  guideline: {},
  classic: {
    ...{ look: "retro", gravity_ms: 500, lock_ms: 0, entry_ms: 150, clear_ms: 300, input: "events" },
    ...{ das_ms: 267, arr_ms: 100, soft_ms: 33, previews: 1 },
    ...{ hard_drop: false, hold: false, ghost: false, bag: false, kicks: false },
  },
};

/** The codes for left, right, soft drop, a turn, a turn back and hard drop, and how the help shows them. */
const LAYOUTS = {
  arrows: [["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp KeyX", "KeyZ", "Space"], "← → ↓ ↑ Z Space"],
  wasd: [["KeyA", "KeyD", "KeyS", "KeyX", "KeyZ", "KeyW"], "A D S X Z W"],
  jk: [["ArrowLeft", "ArrowRight", "ArrowDown", "KeyK", "KeyJ", "ArrowUp"], "← → ↓ K J ↑"],
};

function keysFor({ rotation, hard_drop, hold, half_turn, keys }) {
  const turn = rotation === "ccw" ? "rotate_ccw" : "rotate_cw";
  const actions = ["left", "right", "soft_drop", turn, rotation === "both" && "rotate_ccw", hard_drop && "hard_drop"];
  const pairs = LAYOUTS[keys][0].flatMap((codes, n) => codes.split(" ").map((code) => [code, actions[n]]));
  return {
    ...(half_turn && { KeyA: "rotate_180" }),
    ...Object.fromEntries(pairs.filter(([, action]) => action)),
    ...(hold && { KeyC: "hold", ShiftLeft: "hold" }),
  };
}

function helpFor({ rotation, hard_drop, hold, keys }) {
  const [left, right, down, turn, back, drop] = LAYOUTS[keys][1].split(" ");
  const turns = rotation === "both" ? `${turn} ${back} turn` : `${turn} turns`;
  const parts = [`${left} ${right} move`, turns, `${down} lowers`, hard_drop && `${drop} drops`, hold && "C holds"];
  return parts.filter(Boolean).join(" · ");
}

start(() => {
  const options = readOptions(location.search, OPTIONS, MODES);
  const look = LOOKS[options.look] ?? randomLook(new Random(options.seed, "look"));
  return {
    options,
    keys: keysFor(options),
    help: helpFor(options),
    view: new TetrisView(options, look),
    newGame: (round) => new TetrisGame(options, new Random(options.seed, `game ${round}`)),
  };
});
