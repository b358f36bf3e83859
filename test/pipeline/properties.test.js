import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PipelineRecord } from '../../dist/library/el/record/index.js';
import { compilePipeline } from '../../dist/pipeline/compile.js';
import { open, run } from './support.js';

const NAMES = ['a', 'b', '__proto__', 'constructor'];
const name = fc.constantFrom(...NAMES);
const path = fc.oneof(
  name.map((each) => `/${each}`),
  fc.tuple(name, name).map(([x, y]) => `/${x}/${y}`),
  name.map((each) => `/${each}[0]`),
);
const pattern = fc.oneof(
  path,
  name.map((each) => `/${each}[*]`),
  name.map((each) => `/${each}/*`),
);
const condition = path.map((each) => `\${record:value('${each}') > 0}`);
const objectOf = (member) => fc.array(fc.tuple(name, member), { maxLength: 4 }).map(Object.fromEntries);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, 0, 1, 'x', '1,2', '[1]'),
    fc.array(tie('value'), { maxLength: 3 }),
    objectOf(tie('value')),
  ),
}));

/** None of these touches /id. */
const step = fc.oneof(
  fc
    .tuple(pattern, fc.oneof(path, fc.constant('/')))
    .map(([to, from]) => ({ set: { [to]: `\${record:value('${from}')}` } })),
  fc.tuple(pattern, path).map(([to, from]) => ({ replace: { [to]: `\${record:value('${from}')}` } })),
  fc.tuple(path, path).map(([from, to]) => ({ rename: { fields: { [from]: to }, ifExists: 'replace' } })),
  fc.tuple(path, path).map(([field, into]) => ({ pivot: { field, into, ifEmpty: 'drop', ifMissing: 'continue' } })),
  fc.tuple(path, path).map(([field, into]) => ({ split: { field, separator: ',', into } })),
  fc.tuple(path, path).map(([fields, into]) => ({ flatten: { fields, into, keepOriginals: true } })),
  name.map((to) => ({ map: { names: to, when: "${f:name() == 'a'}", keepOriginals: true } })),
  path.map((to) => ({ map: { paths: to, when: "${f:name() == 'b'}", keepOriginals: true } })),
  pattern.chain((each) =>
    fc.constantFrom(
      { remove: each },
      { keep: ['/id', each] },
      { mask: each },
      { hash: each },
      { convert: { [each]: 'long' } },
      { deduplicate: each },
    ),
  ),
  path.map((each) => ({ parseJson: each })),
  condition.map((each) => ({ drop: each })),
);
const policy = fc.record(
  { onError: fc.constantFrom('report', 'discard'), required: path, preconditions: condition },
  { requiredKeys: [] },
);
const steps = fc.array(
  fc.tuple(step, fc.oneof(fc.constant({}), policy)).map(([a, b]) => ({ ...a, ...b })),
  { maxLength: 3 },
);

const pipelines = fc.tuple(steps, condition, condition, steps).map(([before, x, y, after]) => ({
  stages: [
    ...before,
    { route: { x, y } },
    { from: ['route.x', 'route.default'], write: '-' },
    { from: 'route.x', trash: true },
    { from: ['route.y', 'route.default'], set: {} },
    ...after,
  ],
}));
const inputs = fc.array(objectOf(value), { minLength: 1, maxLength: 8 });

function partsOf(each) {
  if (typeof each !== 'object' || each === null) return [];
  const isContainer = Array.isArray(each) || each instanceof Map || Object.getPrototypeOf(each) === Object.prototype;
  // Anything else is a scalar beside its type, unless `__proto__` was assigned.
  if (!isContainer) expect(Object.keys(each)).toEqual(['type', 'value']);
  return isContainer
    ? [each, ...(each instanceof Map ? [...each.values()] : Object.values(each)).flatMap(partsOf)]
    : [];
}

test('no record vanishes', async () => {
  const property = fc.asyncProperty(pipelines, inputs, async (definition, records) => {
    const { flow, out, errors } = await open(definition);
    const total = (key) => flow.counts().reduce((sum, stage) => sum + stage[key], 0);
    for (const [id, record] of records.entries()) {
      const endedBefore = total('dropped') + total('discarded');
      flow.send({ ...record, id });
      const isSeen = [...out, ...errors.map(({ input }) => input)].some((each) => each.id === id);
      expect(isSeen || total('dropped') + total('discarded') > endedBefore).toBe(true);
    }
    expect(total('errors')).toBe(errors.length);
    for (const { stage, received, passed, dropped, errors: failed, discarded } of flow.counts()) {
      const ended = passed + dropped + failed + discarded;
      if (/^(route|pivot)/.test(stage)) expect(ended).toBeGreaterThanOrEqual(received);
      else expect(ended).toBe(received);
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

// The library copies what it delivers, so this looks at the records themselves.
test('records share no mutable part, and no prototype changes', async () => {
  const property = fc.asyncProperty(pipelines, inputs, async (definition, records) => {
    const { flow, destinations } = await compilePipeline(JSON.stringify(definition), {});
    const parts = [];
    for (const { stage } of destinations) stage.connect((record) => parts.push(record, ...partsOf(record.value)));
    for (const record of records) flow.send(new PipelineRecord(JSON.parse(JSON.stringify(record))));
    expect(new Set(parts).size).toBe(parts.length);
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

test('a field named __proto__ is plain data', async () => {
  const stages = [{ rename: { '/a': '/__proto__' } }, { set: { '/__proto__/b': 2 } }, { parseJson: '/j' }];
  const { out } = await run(stages, [{ a: { x: 1 }, j: '{"__proto__":{"n":12345678901234567}}' }]);
  expect(Object.entries(out[0]).map(([key, member]) => [key, Object.keys(member)])).toEqual([
    ['j', ['__proto__']],
    ['__proto__', ['x', 'b']],
  ]);
});
