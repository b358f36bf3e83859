import { expect } from 'vitest';
import { dice } from '../support/dice.js';

/** FUZZ_SCALE=100 makes a long run of these tests. */
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

const SPLINTERS = [
  ...'" \' , ; { } [ ] < > & : - # \\ ${ </ <!-- null 1e999 -0 99999999999999999999 __proto__ é 🌊 &a *a !!'.split(' '),
  ...['\n', '\r', '\t', '\0', '  ', '\uFEFF'],
].map((text) => Buffer.from(text));

/** A copy with a few bytes changed, cut, repeated or added. */
export function damage(bytes, roll) {
  let damaged = Buffer.from(bytes);
  for (let edits = roll.between(1, 3); edits > 0; edits--) {
    const from = roll.between(0, damaged.length);
    const to = Math.min(damaged.length, from + roll.between(1, 12));
    const [before, part, after] = [damaged.subarray(0, from), damaged.subarray(from, to), damaged.subarray(to)];
    damaged = Buffer.concat(
      roll.oneOf(
        () => [before, Buffer.of(roll.between(0, 255)), part.subarray(1), after],
        () => [before, Buffer.of(part[0] ^ (1 << roll.between(0, 7))), part.subarray(1), after],
        () => [before, after],
        () => [before, part, part, after],
        () => [before, roll.pick(SPLINTERS), part, after],
        roll.chance(0.2) && (() => [before]),
      ),
    );
  }
  return damaged;
}

/** A copy with a few bytes changed in place, for formats in which any shift would spoil all offsets. */
export function overwrite(bytes, roll) {
  const damaged = Buffer.from(bytes);
  for (let edits = roll.between(1, 3); edits > 0; edits--) {
    const at = roll.between(0, damaged.length - 1);
    const patch = roll.oneOf(
      () => [roll.between(0, 255)],
      () => [damaged[at] ^ (1 << roll.between(0, 7))],
      // A huge or a negative number, as a varint.
      () => [254, 255, 255, 255, roll.pick([1, 7, 15])],
    );
    Buffer.from(patch).copy(damaged, at);
  }
  return damaged;
}

/** How V8 and Node word the errors that nobody throws on purpose. */
const CRASH =
  /Cannot read|Cannot destructure|not a function|not iterable|Invalid (typed )?array|call stack|undefined(?! entity)/;

/** Tries many seeded inputs. Each must succeed, or fail with one of the named errors and a message for people. */
export async function expectProperOutcomes({ runs, errors }, attempt) {
  const faults = [];
  let refusals = 0;
  for (let seed = 0; seed < runs * SCALE && faults.length < 3; seed++) {
    try {
      await attempt(dice(seed));
    } catch (error) {
      refusals++;
      if (!errors.includes(error.name) || CRASH.test(error.message)) faults.push(`seed ${seed}: ${error.stack}`);
    }
  }
  expect(faults).toEqual([]);
  expect(refusals).toBeGreaterThan(0);
}
