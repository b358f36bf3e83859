// Every window, under a grouped average, against the plainest window that slides or batches as it does.
import { calledIn, missingRows, namesOf } from '../coverage.mjs';
import { columnList, VISIT_TYPES } from '../data.mjs';
import { eventCost, SIZES, streamRow } from '../streams.mjs';

// N is the size of the state.
const SLIDING = [
  'time(N)',
  'timeLength(N, N)',
  'externalTime(ts, N)',
  "sort(N, amount, 'desc')",
  'sort(N, ts, "desc", visitor)',
  'session(N, visitor)',
  'unique(visitor)',
  'unique(visitor, paid)',
  'firstUnique(visitor)',
  "expression('count() <= N')",
  "expression('last.ts - first.ts < N')",
  'delay(N)',
  'frequent(N, visitor)',
  'lossyFrequent(0.5 / N, 0.45 / N, visitor)',
  'unique:ever(visitor)',
  'unique:first(visitor)',
  'unique:length(visitor, N)',
  'unique:time(visitor, N)',
  'batch()',
];
const BATCHING = [
  'lengthBatch(N, true)',
  'timeBatch(N)',
  'externalTimeBatch(ts, N)',
  "cron('* * * * * ?')",
  "expressionBatch('count() <= N')",
  'unique:externalTimeBatch(visitor, ts, N)',
  'unique:firstLengthBatch(visitor, N)',
  'unique:firstTimeBatch(visitor, N)',
  'unique:lengthBatch(visitor, N)',
  'unique:timeBatch(visitor, N)',
  'unique:timeLengthBatch(visitor, N, N)',
];
const STREAMSQL = {
  'SIZE N ADVANCE 1 TUPLES': 'slides',
  'SIZE N ADVANCE N TUPLES': 'batches',
  'SIZE N ADVANCE Q TUPLES': 'slides',
  'SIZE 1 ADVANCE 1 TIME': 'batches',
  'SIZE N ADVANCE N ON ts': 'batches',
  'PREDICATE CLOSE ON count() == N': 'batches',
};

const SELECTED = 'region, avg(amount) as mean, count() as visits';
const sized = (text, size) => text.replaceAll(/\bN\b/g, size).replaceAll(/\bQ\b/g, size / 4);
const windowRow = (call, baseline) =>
  streamRow(
    call,
    (size) => `from S#window.${sized(call, size)} select ${SELECTED} group by region insert into Out;`,
    baseline,
  );
const plain = { slides: windowRow('length(N)'), batches: windowRow('lengthBatch(N)') };

function streamSqlRow([window, kind]) {
  const textOf = (size) => `CREATE INPUT STREAM S (${columnList(VISIT_TYPES)});
    CREATE OUTPUT STREAM Out AS SELECT ${SELECTED} FROM S[${sized(window, size)}] GROUP BY region;`;
  const measure = (size) => eventCost(textOf(size), size);
  return { name: `StreamSQL ${window}`, unit: 'event', sizes: SIZES, measure, baseline: plain[kind] };
}

const calls = [plain.slides.name, plain.batches.name, ...SLIDING, ...BATCHING];

export const rows = [
  ...Object.values(plain),
  ...SLIDING.map((call) => windowRow(call, plain.slides)),
  ...BATCHING.map((call) => windowRow(call, plain.batches)),
  ...Object.entries(STREAMSQL).map(streamSqlRow),
  ...missingRows(namesOf('window'), calls.map(calledIn)),
];
