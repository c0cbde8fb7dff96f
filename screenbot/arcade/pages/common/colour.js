/** A colour is [hue in degrees, saturation in percent, lightness in percent]. */

export const css = ([h, s, l], alpha = 1) => `hsl(${h} ${s}% ${l}% / ${alpha})`;

export const lighter = ([h, s, l], amount) => [h, s, Math.max(0, Math.min(100, l + amount))];

export const turned = ([h, s, l], degrees) => [(h + degrees) % 360, s, l];

export const isDark = (colour) => colour[2] < 50;

/** `colour`, moved towards white if it is dark and towards black if it is light. */
export const offset = (colour, amount) => lighter(colour, isDark(colour) ? amount : -amount);

export const randomGround = (random, dark) => [
  random.whole(0, 359),
  random.pick([0, random.whole(10, 60)]),
  dark ? random.whole(0, 20) : random.whole(80, 100),
];

/** A colour of this hue that a person can see on `ground`. */
export const randomInk = (random, ground, hue) => [
  hue % 360,
  random.whole(50, 100),
  isDark(ground) ? random.whole(48, 70) : random.whole(28, 48),
];
