/** Seeded random numbers (mulberry32). Each `stream` of one seed is its own sequence. */
export class Random {
  #state;

  constructor(seed, stream) {
    this.#state = [...stream].reduce((hash, c) => Math.imul(hash ^ c.charCodeAt(0), 16777619), seed);
  }

  /** From 0 up to 1. */
  next() {
    let t = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  }

  between(low, high) {
    return low + this.next() * (high - low);
  }

  /** Both ends included. */
  whole(low, high) {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(items) {
    return items[this.whole(0, items.length - 1)];
  }

  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.whole(0, left.length - 1), 1)[0]);
  }
}
