import { SHAPES } from "../common/blocks.js";
import { start } from "../common/cabinet.js";
import { choice, flag, number, readOptions, whole } from "../common/options.js";
import { Random } from "../common/random.js";
import { SnakeGame } from "./game.js";
import { LOOKS, forTeams, randomLook, restyled } from "./looks.js";
import { OVERLAYS } from "./overlays.js";
import { SnakeView } from "./view.js";

const OPTIONS = {
  look: choice(...Object.keys(LOOKS), "random"),
  cols: whole(14, 4, 100),
  rows: whole(12, 4, 100),
  tick_ms: number(110, 17, 5000),
  speedup_ms: number(0, 0, 100),
  wrap: flag(false),
  length: whole(3, 1, 50),
  growth: whole(1, 1, 20),
  grow_at: choice("tail", "head"),
  tail: choice("follows", "kills"),
  foods: whole(1, 1, 50),
  food_on_body: flag(false),
  poison: whole(0, 0, 50),
  bonus: flag(false),
  obstacles: whole(0, 0, 1000),
  wall_every: whole(0, 0, 100),
  deadly_row: flag(false),
  input: choice("queue", "last", "naive"),
  turn_on: choice("press", "release"),
  wait: flag(true),
  patience_ms: whole(0, 0, 600000),
  ready_ms: whole(0, 0, 60000),
  smooth: flag(false),
  lag: flag(false),
  rivals: whole(0, 0, 7),
  head: choice("look", "none", "colour", "eyes", "face", "emoji"),
  shape: choice("look", "tube", ...Object.keys(SHAPES)),
  shading: choice("look", "even", "fade", "banded", "rainbow", "mixed"),
  emoji_food: flag(false),
  poison_like_food: flag(false),
  meal_glow: flag(false),
  particles: flag(false),
  hint: flag(false),
  overlay: choice(...Object.keys(OVERLAYS)),
};

const MODES = {
  plain: {},
  smooth: { cols: 17, rows: 15, tick_ms: 135, length: 4, smooth: true, look: "meadow" },
  versus: { cols: 15, rows: 15, tick_ms: 130, rivals: 3, wait: false, ready_ms: 1000, again_ms: 1200 },
};

const KEYS = {
  ...{ ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" },
  ...{ KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right" },
};

start(() => {
  const options = readOptions(location.search, OPTIONS, MODES);
  const look = restyled(LOOKS[options.look] ?? randomLook(new Random(options.seed, "look")), options);
  return {
    options,
    keys: KEYS,
    help: "Arrows or WASD steer",
    view: new SnakeView(options, options.rivals ? forTeams(look) : look),
    newGame: (round) => new SnakeGame(options, new Random(options.seed, `game ${round}`)),
  };
});
