import { ArgumentError, structureOf, table } from '../../sdk/index.js';
import { alsoNamed, elementType, entryTypes, firstType } from './family.js';

function series(name: string, reach: string, includesStop: boolean, result: number[]) {
  return table({
    name,
    description: `Whole numbers from \`start\` ${reach} \`stop\`. One argument is the stop, and the start is then 0.`,
    params: { start: 'long', 'stop?': 'long', 'step?': 'long' },
    columns: () => ({ [name]: 'long' }),
    examples: [{ args: [1, 3], result: result.map((value) => [value]) }],
    process(ctx, first, second, step = 1) {
      if (step === 0) throw new ArgumentError('step', 'must not be 0');
      const [start, stop] = second === undefined ? [0, first] : [first, second];
      const steps = (stop - start) / step;
      const count = includesStop ? Math.floor(steps) + 1 : Math.ceil(steps);
      for (let index = 0; index < count; index++) ctx.emit(start + index * step);
    },
  });
}

export const generators = [
  ...alsoNamed(
    'unnest',
    table({
      name: 'explode',
      description: 'A row for each element of an array.',
      params: { values: 'array<any>' },
      columns: (site) => ({ col: elementType(firstType(site)) }),
      examples: [{ args: [['a', 'b']], result: [['a'], ['b']] }],
      process(ctx, values) {
        for (const value of values) ctx.emit(value);
      },
    }),
    table({
      name: 'explode',
      description: 'A row for each entry of a map.',
      params: { map: 'map<any,any>' },
      columns(site) {
        const { key, value } = entryTypes(firstType(site));
        return { key, value };
      },
      examples: [{ args: [new Map([['a', 1]])], result: [['a', 1]] }],
      process(ctx, map) {
        for (const [key, value] of map) ctx.emit(key, value);
      },
    }),
  ),
  table({
    name: 'posexplode',
    description: 'A row for each element of an array, with its index from 0.',
    params: { values: 'array<any>' },
    columns: (site) => ({ pos: 'int', val: elementType(firstType(site)) }),
    examples: [
      {
        args: [['a', 'b']],
        result: [
          [0, 'a'],
          [1, 'b'],
        ],
      },
    ],
    process(ctx, values) {
      for (const [index, value] of values.entries()) ctx.emit(index, value);
    },
  }),
  table({
    name: 'inline',
    description: 'A row for each struct of an array, with a column for each field.',
    params: { structs: 'array<any>' },
    columns(site) {
      const element = structureOf(elementType(firstType(site)));
      if (element.kind !== 'struct')
        throw new ArgumentError('structs', `must be an array of structs, not ${firstType(site)}`);
      return Object.fromEntries(element.fields.map(({ name, type }) => [name, type]));
    },
    examples: [{ args: [[{ a: 1, b: 'x' }]], result: [[1, 'x']] }],
    setup(site) {
      const element = structureOf(elementType(firstType(site)));
      const names = element.kind === 'struct' ? element.fields.map(({ name }) => name) : [];
      return {
        process(ctx, structs) {
          for (const struct of structs) ctx.emit(...names.map((name) => (struct ? Reflect.get(struct, name) : null)));
        },
      };
    },
  }),
  series('range', 'up to but without', false, [1, 2]),
  series('generate_series', 'up to and with', true, [1, 2, 3]),
];
