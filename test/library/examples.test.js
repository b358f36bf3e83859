import { readFileSync } from 'node:fs';
import { Decimal, isSupplied } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';
import { coreLibrary } from '../../dist/library/core/index.js';
import { openQuery } from './queries.js';

const silent = { debug() {}, info() {}, warn() {}, error() {} };

/** A column type for a parameter, which may take several, that holds these sample values. */
function columnType(parameter, samples) {
  if (parameter.type === 'whole') return 'long';
  if (parameter.type !== 'any') return parameter.type;
  const sample = samples.find((value) => value !== null) ?? '';
  if (typeof sample === 'number') return Number.isInteger(sample) ? 'int' : 'double';
  if (Decimal.isDecimal(sample)) return 'decimal';
  return { bigint: 'long', boolean: 'bool', string: 'string' }[typeof sample] ?? 'object';
}

/** Calls a definition from a query, with a column for each argument that need not be constant. */
async function call(definition, rows) {
  const parameters = definition.parameters.filter((parameter) => !isSupplied(parameter));
  const attributes = ['id int'];
  const args = rows[0].map((value, index) => {
    const parameter = parameters[index] ?? parameters.at(-1);
    // A null takes the type of the values beside it.
    const samples = [...rows.map((row) => row[index]), ...rows.flat()];
    attributes.push(`a${index} ${columnType(parameter, samples)}`);
    return parameter.passing === 'const' ? JSON.stringify(value) : `a${index}`;
  });
  const text = `${definition.name}(${args.join(', ')})`;
  const isTable = definition.kind === 'table';
  const query = isTable ? `#${text}` : ` select ${text} as r`;
  const run = await openQuery(attributes.join(', '), query, 'current', { logger: silent });
  for (const row of rows) run.send([0, ...row]);
  expect(run.errors).toEqual([]);
  return isTable ? run.rows.map((row) => row.slice(attributes.length)) : run.rows.at(-1)[0];
}

describe('the core library', () => {
  const examples = coreLibrary
    .filter(({ kind }) => kind !== 'window')
    .flatMap((definition) => (definition.examples ?? []).map((example) => [definition.name, example, definition]));

  it.each(examples)('%s keeps its example %o', async (_name, { args, rows = [args], result }, definition) => {
    expect(await call(definition, rows)).toEqual(result);
  });

  it('describes and documents every definition', () => {
    const page = readFileSync(new URL('../../docs/built-ins.md', import.meta.url), 'utf8');
    const lacking = coreLibrary.filter(({ name, description }) => !description || !page.includes(`${name}(`));
    expect(lacking.map(({ name }) => name)).toEqual([]);
  });
});
