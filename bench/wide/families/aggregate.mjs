// Every streaming aggregate, against a sum of doubles in the same window.
import { calledIn, missingRows, namesOf } from '../coverage.mjs';
import { streamRow } from '../streams.mjs';

const SLIDING = [
  'count()',
  'sum(item)',
  'sum(tip)',
  "sum(convert(item, 'decimal'))",
  'avg(amount)',
  'stdDev(amount)',
  'min(amount)',
  'max(tip)',
  'max(visitor)',
  'minForever(amount)',
  'maxForever(amount)',
  'distinctCount(visitor)',
  'and(paid)',
  'or(paid)',
  'math:percentile(amount, 95.0)',
];
// A result of these is as large as the window, so it is read once for each batch.
const COLLECTING = [
  'list:collect(amount)',
  'list:merge(list:create(item))',
  'map:collect(visitor, amount)',
  'map:merge(map:create(visitor, amount))',
  'str:groupConcat(note)',
  "json:group(convert(item, 'string'))",
  "json:groupAsObject(convert(item, 'string'))",
  'unionSet(createSet(visitor))',
];
const UNORDERED = ['max(amount)', 'stdDev(amount)'];

function against(window, calls) {
  const row = (call, baseline) =>
    streamRow(
      `${call} in ${window}`,
      (size) => `from S#window.${window.replace('N', size)} select ${call} as result insert into Out;`,
      baseline,
    );
  const sum = row('sum(amount)');
  return calls.map((call) => row(call, sum));
}

export const rows = [
  ...against('length(N)', SLIDING),
  ...against('lengthBatch(N)', COLLECTING),
  ...against('unique(visitor)', UNORDERED),
  ...missingRows(namesOf('aggregate'), [...SLIDING, ...COLLECTING].map(calledIn)),
];
