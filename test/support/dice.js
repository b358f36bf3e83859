/** Seeded choices, so that a failure can be repeated from its seed. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  return {
    between,
    pick,
    chance: (share) => next() < share,
    /** Calls one of the makers. */
    oneOf: (...makers) => pick(makers.filter(Boolean))(),
    several: (least, most, make) => Array.from({ length: between(least, most) }, (_, index) => make(index)),
  };
}
