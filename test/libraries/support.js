import { openQuery } from '../library/queries.js';

const TYPES = { string: 'string', boolean: 'bool', bigint: 'long', object: 'object' };

function typeOf(value) {
  if (value === null) return 'string';
  return TYPES[typeof value] ?? (Number.isInteger(value) ? 'int' : 'double');
}

/** The value of an expression over these attributes. An error record is thrown. */
export async function evaluate(expression, attributes = { id: 0 }) {
  const schema = Object.entries(attributes).map(([name, value]) => `${name} ${typeOf(value)}`);
  const run = await openQuery(schema.join(', '), ` select ${expression} as r`);
  run.send(Object.values(attributes));
  if (run.errors.length > 0) throw new Error(run.errors.join('\n'));
  return run.rows[0][0];
}

/** Sends rows to a query, which goes on from a snapshot after each. A number among them moves the clock. */
export async function play(attributes, query, steps, events = 'current') {
  const run = await openQuery(attributes, query, events);
  for (const step of steps) {
    if (typeof step === 'number') run.clock.advanceTo(step);
    else run.send(step);
    await run.restart();
  }
  return run;
}

export const mapOf = (members) => new Map(Object.entries(members));
