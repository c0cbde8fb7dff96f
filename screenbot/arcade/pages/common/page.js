/** The page around the board: its colours, its frame, and furniture such as a real site has. */
import { css, isDark, offset, randomGround, randomInk, turned } from "./colour.js";
import { GROUNDS } from "./grounds.js";

const PROSE = "Top scores today. How to play. More games like this one. Sign in to save your progress. ";
const FURNITURE_GAP = 24;
const NARROWEST_FURNITURE = 90;

export const PLAIN_PAGE = {
  aspect: 1,
  pattern: "plain",
  frame: 2,
  font: "system-ui, sans-serif",
  pageFade: false,
  shift: [0, 0],
  spacing: 24,
  furniture: [],
};

export function randomPage(random) {
  const dark = random.chance(0.65);
  const ground = randomGround(random, dark);
  const frame = random.pick([0, 1, 2, 3, 6, 12]);
  // With no frame, only the page's colour shows where the board ends.
  const page = frame && random.chance(0.3) ? ground : offset(turned(ground, random.whole(0, 90)), random.whole(20, 75));
  return {
    ground,
    page,
    frame,
    frameColour: offset(ground, random.whole(30, 60)),
    pattern: random.pick(["plain", "lines", ...Object.keys(GROUNDS)]),
    aspect: random.chance(0.12) ? random.between(0.9, 1.1) : 1,
    font: random.pick(["sans-serif", "serif", "monospace"]),
    pageFade: random.chance(0.25),
    shift: [random.between(-1, 1), random.between(-1, 1)],
    spacing: random.whole(8, 48),
    furniture: ["top", "left", "right"]
      .filter(() => random.chance(0.5))
      .map((side) => ({
        side,
        kind: random.pick(["prose", "prose", "advert", "blocks"]),
        colour: randomGround(random, random.chance(0.5)),
        accent: randomInk(random, ground, random.whole(0, 359)),
      })),
  };
}

/** Call this once the canvases have their sizes. */
export function dressPage(look) {
  const fade = `linear-gradient(${css(look.page)}, ${css(offset(turned(look.page, 30), 8))})`;
  const properties = {
    page: look.pageFade ? fade : css(look.page),
    ink: inkOn(look.page),
    font: look.font,
    frame: `${look.frame}px solid ${css(look.frameColour)}`,
    "panel-frame": `${Math.min(look.frame, 2)}px solid ${css(look.frameColour)}`,
    spacing: `${look.spacing}px`,
  };
  for (const [name, value] of Object.entries(properties)) document.body.style.setProperty(`--${name}`, value);
  const main = document.querySelector("main");
  const { left, top } = main.getBoundingClientRect();
  main.style.left = `${Math.round(look.shift[0] * Math.max(0, left - FURNITURE_GAP) * 0.8)}px`;
  main.style.top = `${Math.round(look.shift[1] * Math.max(0, top) * 0.8)}px`;
  for (const piece of look.furniture) furnish(piece, main.getBoundingClientRect());
}

const inkOn = (colour) => (isDark(colour) ? "#eee" : "#181818");

function furnish({ side, kind, colour, accent }, game) {
  const column = (left, room) => [left, game.top, Math.min(room - 2 * FURNITURE_GAP, 260), game.height * 0.8];
  const [left, top, width, height] = {
    top: [0, 0, innerWidth, Math.min(56, game.top - 8)],
    left: column(FURNITURE_GAP, game.left),
    right: column(game.right + FURNITURE_GAP, innerWidth - game.right),
  }[side];
  if (width < NARROWEST_FURNITURE || height < FURNITURE_GAP) return;
  const background = {
    prose: css(colour),
    advert: `radial-gradient(circle at 30% 40%, ${css(accent)}, ${css(colour)})`,
    blocks: `repeating-conic-gradient(${css(accent)} 0 25%, ${css(colour)} 0 100%) 0 0 / 48px 48px`,
  }[kind];
  const element = Object.assign(document.createElement("div"), { className: "furniture" });
  element.textContent = kind === "prose" ? PROSE.repeat(4) : "";
  Object.assign(element.style, { background, color: inkOn(colour) });
  for (const [name, value] of Object.entries({ left, top, width, height })) element.style[name] = `${value}px`;
  document.body.append(element);
}
