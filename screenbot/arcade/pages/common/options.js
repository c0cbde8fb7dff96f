/** Options in the page's address. Each has a `usual` value, and a `read` that gives undefined for bad text. */

export class OptionError extends Error {}

export const number = (usual, low, high) => ({
  usual,
  wanted: `a number from ${low} to ${high}`,
  read: (text) => (text.trim() && +text >= low && +text <= high ? +text : undefined),
});

export const whole = (usual, low, high) => ({
  usual,
  wanted: `a whole number from ${low} to ${high}`,
  read: (text) => (Number.isInteger(+text) ? number(usual, low, high).read(text) : undefined),
});

export const flag = (usual) => ({
  usual,
  wanted: "0 or 1",
  read: (text) => (["", "1", "true"].includes(text) ? true : ["0", "false"].includes(text) ? false : undefined),
});

/** The first is the usual one. */
export const choice = (...names) => ({
  usual: names[0],
  wanted: `one of ${names.join(", ")}`,
  read: (text) => names.find((name) => name === text),
});

const LARGEST_SEED = 2 ** 31 - 1;

export const SHARED_OPTIONS = {
  seed: whole(Date.now() % LARGEST_SEED, 0, LARGEST_SEED),
  cell: number(0, 6, 120),
  drop_keys: number(0, 0, 1),
  over: choice("banner", "freeze", "restart", "dialog"),
  again_ms: whole(0, 0, 600000),
  clock: choice("real", "manual"),
};

/** A mode changes other options' usual values, and the address has the last word. */
export function readOptions(query, table, modes) {
  const known = { mode: choice(...Object.keys(modes)), ...SHARED_OPTIONS, ...table };
  const given = {};
  for (const [name, text] of new URLSearchParams(query)) {
    if (!Object.hasOwn(known, name)) {
      throw new OptionError(`This game has no option "${name}". Choose from: ${Object.keys(known).join(", ")}.`);
    }
    given[name] = known[name].read(text);
    if (given[name] === undefined) {
      throw new OptionError(`The option ${name} must be ${known[name].wanted}, not "${text}".`);
    }
  }
  const usual = Object.fromEntries(Object.entries(known).map(([name, option]) => [name, option.usual]));
  return { ...usual, ...modes[given.mode ?? usual.mode], ...given };
}
