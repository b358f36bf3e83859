import { ValueError } from '../../sdk/index.js';
import { condition, pairsOf, verbatim } from '../settings/index.js';
import { type Emit, stage } from '../stage.js';

export const drop = stage({
  key: 'drop',
  description: 'Drops the records that meet a condition, and counts them.',
  settings: condition(),
  build({ evaluate }, ctx) {
    const { emit } = ctx;
    return { process: (record) => (evaluate(record) ? ctx.drop() : emit(record)) };
  },
});

const laneName = verbatim.map(({ text }) => {
  if (text !== '' && text !== 'default' && text !== 'errors') return text;
  throw new ValueError('every route has the lanes "default" and "errors" already; choose another name');
});

export const route = stage({
  key: 'route',
  description: 'Sends a record to every lane whose condition it meets, or else to the lane "default".',
  errorCode: 'SELECTOR_09',
  settings: pairsOf(laneName, condition()),
  lanes: (pairs) => [...new Set(pairs.map(([name]) => name)), 'default'],
  build(pairs, ctx) {
    const lanes = pairs.map(([name, { evaluate }]) => ({ emit: ctx.lane(name), evaluate }));
    const fallback = ctx.lane('default');
    return {
      process(record) {
        // A lane waits until the next is known, so that the last gets the record itself and not a copy.
        let waiting: Emit | undefined;
        for (const { emit, evaluate } of lanes) {
          try {
            if (!evaluate(record)) continue;
          } catch (error) {
            waiting?.(record.copy());
            throw error;
          }
          waiting?.(record.copy());
          waiting = emit;
        }
        (waiting ?? fallback)(record);
      },
    };
  },
});
