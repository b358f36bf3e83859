import { ArgumentError, type Definition, scalar, ValueError } from '../../sdk/index.js';
import { sliceOf } from '../sql/characters.js';

const MILLISECONDS = { milliseconds: 1, seconds: 1000, minutes: 60_000, hours: 3_600_000, days: 86_400_000 };

/** StreamBase has one type for instants and intervals. An interval is the timestamp that long after the epoch. */
const intervals = Object.entries(MILLISECONDS).map(([name, length]) =>
  scalar({
    name,
    description: `An interval of so many ${name}, as a timestamp.`,
    params: { amount: 'double' },
    returns: 'timestamp',
    examples: [{ args: [2], result: new Date(2 * length) }],
    call(amount) {
      const interval = new Date(Math.round(amount * length));
      if (Number.isNaN(interval.getTime())) throw new ValueError(`${amount} ${name} do not fit in a timestamp`);
      return interval;
    },
  }),
);

/** The functions that StreamBase has and SQL has not, or has with another meaning. */
export const functions: readonly Definition[] = [
  ...intervals,
  scalar({
    name: 'to_seconds',
    description: 'The length of an interval, or the time since the epoch, in seconds.',
    params: { time: 'timestamp' },
    returns: 'double',
    examples: [{ args: [new Date(1500)], result: 1.5 }],
    call: (time) => time.getTime() / 1000,
  }),
  scalar({
    name: 'to_milliseconds',
    description: 'The length of an interval, or the time since the epoch, in milliseconds.',
    params: { time: 'timestamp' },
    returns: 'long',
    examples: [{ args: [new Date(1500)], result: 1500 }],
    call: (time) => time.getTime(),
  }),
  scalar({
    name: 'substr',
    description: 'The part of a text from `start`, which counts from 0.',
    params: { text: 'string', start: 'long', 'length?': 'long' },
    returns: 'string',
    examples: [{ args: ['millrace', 4, 2], result: 'ra' }],
    call(text, start, length = Infinity) {
      if (start < 0) throw new ArgumentError('start', `must be 0 or more, got ${start}`);
      if (length < 0) throw new ArgumentError('length', `must be 0 or more, got ${length}`);
      return sliceOf(text, start, start + length);
    },
  }),
];
