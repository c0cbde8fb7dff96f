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
  jolt: whole(0, 0, 20),
  slide: flag(false),
};

const MODES = {
  guideline: {},
  classic: {
    ...{ look: "retro", gravity_ms: 500, lock_ms: 0, entry_ms: 150, clear_ms: 300, input: "events" },
    ...{ das_ms: 267, arr_ms: 100, soft_ms: 33, previews: 1 },
    ...{ hard_drop: false, hold: false, ghost: false, bag: false, kicks: false },
  },
};

function keysFor({ rotation, hard_drop, hold }) {
  const turn = rotation === "ccw" ? "rotate_ccw" : "rotate_cw";
  return {
    ...{ ArrowLeft: "left", ArrowRight: "right", ArrowDown: "soft_drop", ArrowUp: turn, KeyX: turn },
    ...(rotation === "both" && { KeyZ: "rotate_ccw" }),
    ...(hard_drop && { Space: "hard_drop" }),
    ...(hold && { KeyC: "hold", ShiftLeft: "hold" }),
  };
}

const helpFor = ({ rotation, hard_drop, hold }) =>
  ["← → move", rotation === "both" ? "↑ Z turn" : "↑ turns", "↓ lowers", hard_drop && "Space drops", hold && "C holds"]
    .filter(Boolean)
    .join(" · ");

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
