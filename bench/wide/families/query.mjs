// Groups, joins, tables, patterns and the other parts of a streaming query, each against the plainest of its kind.
import { columnList, WIDE_TYPES, wideRows } from '../data.mjs';
import { eventCost, SIZES, streamRow } from '../streams.mjs';

/** The first query is the baseline of the others. N is the size of the state. */
function kind(title, queries, definitions = '') {
  const row = ([name, query], baseline) =>
    streamRow(`${title}: ${name}`, (size) => `${definitions} ${query.replaceAll(/\bN\b/g, size)}`, baseline);
  const [first, ...others] = Object.entries(queries);
  const plain = row(first);
  return [plain, ...others.map((query) => row(query, plain))];
}

const OUT = 'insert into Out;';
const sliding = (keys, rest = '') =>
  `from S#window.length(N) select sum(amount) as total group by ${keys} ${rest} ${OUT}`;

const groups = kind('group', {
  'one key': sliding('visitor'),
  'two keys': sliding('visitor, paid'),
  'two keys, mostly new': sliding('visitor, item'),
  'three keys': sliding('region, paid, visitor'),
  'a key that never returns': sliding('ts'),
  'a double with nulls': sliding('tip'),
  'a long text': sliding('str:concat(note, note, visitor)'),
  'expired events too': `from S#window.length(N) select sum(amount) as total group by visitor insert all events into Out;`,
  'top three of a batch': `from S#window.lengthBatch(N) select visitor, sum(amount) as total group by visitor order by total desc limit 3 ${OUT}`,
  'output last': sliding('visitor', 'output last every N events'),
  'output first': sliding('visitor', 'output first every N millisec'),
  'output snapshot': sliding('visitor', 'output snapshot every N millisec'),
  'named window': `define window W (visitor string, amount double) length(N);
    from S select visitor, amount insert into W; from W select sum(amount) as total group by visitor ${OUT}`,
  partition: `partition with (visitor of S) begin from S#window.length(3) select sum(amount) as total ${OUT} end;`,
  'partition, time window': `partition with (visitor of S) begin from S#window.time(N) select sum(amount) as total ${OUT} end;`,
  'partition, sort window': `partition with (visitor of S) begin from S#window.sort(3, amount) select sum(amount) as total ${OUT} end;`,
  'incremental aggregation': `define aggregation A from S select visitor, sum(amount) as total group by visitor aggregate by ts every min ... year;
    from S[item == 0] select item ${OUT}`,
});

const pair = (window, type, on, selected = 'a.amount, b.tip') =>
  `from A#window.${window} as a ${type} join B#window.${window} as b on ${on} select ${selected} ${OUT}`;
const SAME = 'a.visitor == b.visitor';
const SIDES = 'from S[item % 2 == 0] insert into A; from S[item % 2 == 1] insert into B;';

const joins = kind(
  'join',
  {
    inner: pair('length(N)', '', SAME),
    'full outer': pair('length(N)', 'full outer', SAME),
    'two keys': pair('length(N)', '', `${SAME} and a.region == b.region`),
    'with an inequality': pair('length(N)', '', `${SAME} and a.amount < b.amount`),
    'time windows': pair('time(N)', '', SAME),
    'batch windows': pair('lengthBatch(N)', '', SAME),
    'unique windows': pair('unique(visitor)', '', SAME),
    aggregated: pair('length(N)', '', SAME, 'sum(a.amount) as total group by b.region'),
  },
  SIDES,
);

const table = (key, write, on) => `${key} define table T (visitor string, paid bool, ts long);
  from S select visitor, paid, ts ${write}; from S join T on ${on} select T.ts ${OUT}`;
const BY_VISITOR = 'T.visitor == S.visitor';
const UPSERT = 'update or insert into T on T.visitor == visitor';

const tables = kind('table', {
  'primary key': table("@PrimaryKey('visitor')", UPSERT, BY_VISITOR),
  'no key': table('', UPSERT, BY_VISITOR),
  'key of two columns': table(
    "@PrimaryKey('visitor', 'paid')",
    `${UPSERT} and T.paid == paid`,
    `${BY_VISITOR} and T.paid == S.paid`,
  ),
  'insert and delete': table('', 'insert into T; from S select ts - N as old delete T on T.ts == old', BY_VISITOR),
  'range of an index': table("@PrimaryKey('visitor') @Index('ts')", UPSERT, 'T.ts > S.ts - 2'),
});

const OWN = 'S[visitor == a.visitor]';
const pattern = (steps, selected = 'a.amount') => `from every ${steps} select ${selected} ${OUT}`;

const patterns = kind('pattern', {
  'two steps': pattern(`a=S -> b=${OWN} within N millisec`),
  'four steps': pattern(`a=S -> b=${OWN} -> c=${OWN} -> d=${OWN} within N millisec`),
  counted: pattern(`a=S -> b=${OWN}<2:4> within N millisec`),
  and: pattern(
    `a=S -> b=S[visitor == a.visitor and paid] and c=S[visitor == a.visitor and not paid] within N millisec`,
  ),
  or: pattern(`a=S -> b=${OWN} or c=S[ts == a.ts + 50] within N millisec`),
  absent: pattern(`a=S -> not ${OWN} for N millisec`),
  sequence: pattern('a=S, b=S[amount > a.amount]+, c=S[amount < b[last].amount]'),
  partitioned: `partition with (visitor of S) begin ${pattern('a=S -> b=S[paid] within N millisec')} end;`,
});

const processors = kind('processor', {
  'none, a time window': `from S#window.time(N) select visitor, amount insert expired events into Out;`,
  'unique:deduplicate': `from S#unique:deduplicate(visitor, N) select visitor, amount ${OUT}`,
  'reorder:kslack': `from S#reorder:kslack(ts - item * N / 5000) select visitor, amount ${OUT}`,
  'reorder:akslack': `from S#reorder:akslack(ts - item * N / 5000, amount) select visitor, amount ${OUT}`,
});

function wideRow(name, nulls, baseline) {
  const textOf = (size) =>
    `define stream S (${columnList(WIDE_TYPES)}); from S#window.length(${size}) insert expired events into Out;`;
  const events = () => wideRows(2000, nulls).map((row) => ({ ts: 0, ...row }));
  return { name, unit: 'event', sizes: SIZES, measure: (size) => eventCost(textOf(size), size, events()), baseline };
}

export const rows = [
  ...groups,
  ...joins,
  ...tables,
  ...patterns,
  ...processors,
  wideRow('60 columns in a window, half null', 0.5, wideRow('none null', 0)),
];
