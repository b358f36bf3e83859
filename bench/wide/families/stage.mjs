// Every pipeline stage through the library, against a pipeline whose one stage passes each record on untouched.
import { pipeline } from 'millrace';
import { processors } from '../../../dist/pipeline/stages/index.js';
import { missingRows } from '../coverage.mjs';
import { visits, wideRows } from '../data.mjs';
import { remembered, steadyCost } from '../timing.mjs';

const el = (expression) => `\${${expression}}`;
const value = (path) => `record:value('${path}')`;

const RECORDS = {
  nested: () =>
    visits(4000).map(({ region, item, ...visit }) => ({
      ...visit,
      day: `${10 + (item % 18)}.03.2026 10:${10 + (item % 50)}`,
      address: { region, zip: `${10_000 + item}` },
      items: [1, 2, 3].map((quantity) => ({ item: item + quantity, quantity })),
      json: JSON.stringify({ item, region }),
      xml: `<order><item>${item}</item></order>`,
    })),
  wide: () => wideRows(500, 0.2),
};

const ENRICH =
  '<enrich><source type="inline"><seen xmlns="">yes</seen></source><target action="child" xpath="//order"/></enrich>';
const NESTED = {
  set: {
    set: {
      '/total': el(`${value('/amount')} * 1.2`),
      '/address/region': el(`str:toUpper(${value('/address/region')})`),
    },
  },
  drop: { drop: el(`${value('/amount')} < 10`) },
  route: [
    { route: { large: el(`${value('/amount')} > 500`) } },
    { from: ['route.large', 'route.default'], write: '-' },
  ],
  remove: { remove: ['/note', '/address/zip'] },
  'remove, wildcard': { remove: '/items[*]/quantity' },
  keep: { keep: ['/visitor', '/address/zip', '/items[*]/item'] },
  rename: { rename: { '/note': '/address/note' } },
  convert: { convert: { '/address/zip': 'long', '/amount': 'string' } },
  'convert, date': { convert: [{ fields: '/day', to: 'datetime', format: 'dd.MM.yyyy HH:mm', zone: 'Europe/Berlin' }] },
  'convert, decimal': { convert: [{ fields: '/amount', to: 'decimal', scale: 2, rounding: 'half_even' }] },
  replace: { replace: { '/items[*]/quantity': el('f:value() * 2') } },
  map: { map: { values: el('str:trim(f:value())'), when: el("f:type() == 'STRING'") } },
  mask: { mask: { fields: '/visitor', regex: '.*(-eu)', show: 1 } },
  hash: { hash: { fields: '/visitor' } },
  'hash, whole record': { hash: { into: '/digest', with: 'murmur3_128' } },
  flatten: { flatten: '/' },
  split: { split: { field: '/visitor', separator: '-', into: ['/kind', '/id', '/zone'] } },
  pivot: { pivot: '/items' },
  order: { order: { fields: ['/amount', '/visitor', '/address/zip'], ifExtra: 'discard' } },
  parseJson: { parseJson: '/json' },
  deduplicate: { deduplicate: { fields: '/visitor', records: 500 } },
  'deduplicate, whole record': { deduplicate: { records: 500 } },
  aggregate: {
    aggregate: { function: 'avg', input: '/amount', output: '/mean', window: 'length(1000)', groupBy: '/visitor' },
  },
  call: { call: el(`str:tokenize(${value('/visitor')}, '-')`) },
  mediate: { mediate: { xml: ENRICH, field: '/xml' } },
};
const WIDE = {
  'keep, wide': { keep: ['/field1', '/field30'] },
  'remove, wide': { remove: { fields: '/*', ifNull: true } },
  'rename, wide': { rename: { '/field(.*)': '/column$1' } },
  'convert, wide': { convert: [{ ofType: 'double', to: 'string' }] },
  'map, wide': { map: { names: el('str:toUpper(f:name())') } },
};

const recordsOf = remembered((shape) => RECORDS[shape]());

function stageRow(name, stages, shape, baseline) {
  const measure = remembered(async () => {
    const flow = await pipeline(JSON.stringify({ stages: [stages].flat() }));
    const records = recordsOf(shape);
    let sent = 0;
    flow.on(() => {});
    return steadyCost((count) => {
      for (const end = sent + count; sent < end; sent++) flow.send(records[sent % records.length]);
    }).finally(() => flow.end());
  });
  return { name, unit: 'record', measure, baseline };
}

function against(shape, cases) {
  const idle = stageRow('an idle stage', { drop: el('false') }, shape);
  return Object.entries(cases).map(([name, stages]) => stageRow(name, stages, shape, idle));
}

export const rows = [
  ...against('nested', NESTED),
  ...against('wide', WIDE),
  ...missingRows(
    processors.map(({ key }) => key),
    Object.keys(NESTED),
  ),
];
