// Every SQL operator, aggregate and table function over a table in memory, against DuckDB.
import { sqlLibrary } from '../../../dist/library/sql/index.js';
import { calledIn, missingRows } from '../coverage.mjs';
import { VISIT_TYPES, visits } from '../data.mjs';
import { db, duckQuery, load } from '../databases.mjs';
import { costOf, leastCost, median, remembered } from '../timing.mjs';

/** The usual number of rows, and the one that it is compared with for growth. */
const SIZES = [100_000, 10_000];

// Each gives few rows, or a column `x` of which only the greatest is fetched. A pair is for Millrace and DuckDB.
const over = (call, window) => `SELECT ${call} OVER (${window}) AS x FROM t`;
const BY_VISITOR = 'PARTITION BY visitor ORDER BY ts';
const set = (operator) =>
  `SELECT visitor AS x, item FROM t WHERE paid ${operator} SELECT visitor, item FROM t WHERE tip > 5`;
const OPERATORS = {
  'filter and project': 'SELECT amount * 1.2 + coalesce(tip, 0) AS x FROM t WHERE paid AND item % 3 = 0',
  'CASE and IN': `SELECT CASE WHEN region IN ('east', 'west') THEN amount WHEN item IN (1, 5, 9, 13) THEN tip END AS x FROM t`,
  LIKE: `SELECT amount AS x FROM t WHERE note LIKE '%side%door%'`,
  ILIKE: `SELECT amount AS x FROM t WHERE note ILIKE '%tuesday%'`,
  'text functions': `SELECT upper(substr(note, 3, 8)) || trim(region) AS x FROM t`,
  'regular expression': `SELECT regexp_extract(visitor, '-([a-z0-9]+)-', 1) AS x FROM t`,
  casts: 'SELECT CAST(CAST(item AS VARCHAR) AS INT) + round(amount, 1) AS x FROM t',
  dates: `SELECT month(date_trunc('week', DATE '2020-01-01' + item)) AS x FROM t`,
  decimals: 'SELECT sum(CAST(amount AS DECIMAL(10, 2)) * item) AS x FROM t GROUP BY region',
  'group by, few keys': 'SELECT sum(tip) AS x FROM t GROUP BY region',
  'group by, many keys': 'SELECT sum(tip) AS x FROM t GROUP BY visitor',
  'group by, two keys': 'SELECT sum(tip) AS x FROM t GROUP BY visitor, item',
  'group by, a double with nulls': 'SELECT count(*) AS x FROM t GROUP BY tip',
  CUBE: 'SELECT sum(amount) AS x FROM t GROUP BY CUBE (region, paid)',
  DISTINCT: 'SELECT DISTINCT visitor AS x, region FROM t',
  'count(DISTINCT)': 'SELECT count(DISTINCT visitor) AS x FROM t GROUP BY region',
  'aggregate with ORDER BY': 'SELECT first(item ORDER BY amount) AS x FROM t GROUP BY region',
  'sort by a double': 'SELECT item AS x FROM t ORDER BY tip DESC OFFSET 9000',
  'sort by texts': 'SELECT item AS x FROM t ORDER BY note, visitor OFFSET 9000',
  'top ten': 'SELECT item AS x FROM t ORDER BY amount DESC, visitor LIMIT 10',
  'inner join': 'SELECT a.amount + b.amount AS x FROM t a JOIN t b ON a.ts = b.ts + 1',
  'join, two keys': 'SELECT a.amount + b.amount AS x FROM t a JOIN t b USING (visitor, item)',
  'left join, small table': 'SELECT a.amount + b.amount AS x FROM t a LEFT JOIN small b USING (visitor)',
  'full join': 'SELECT a.amount + b.amount AS x FROM t a FULL JOIN t b ON a.ts = b.ts + b.item',
  'join on a range': 'SELECT a.item + b.item AS x FROM t a JOIN small b ON a.amount BETWEEN b.amount AND b.amount + 1',
  'NOT EXISTS':
    'SELECT item AS x FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.visitor = a.visitor AND NOT b.paid)',
  'IN a subquery': 'SELECT item AS x FROM t WHERE paid OR visitor IN (SELECT visitor FROM t WHERE tip > 9)',
  'correlated subquery': 'SELECT item AS x FROM t a WHERE amount > (SELECT avg(amount) FROM t b WHERE b.item = a.item)',
  'UNION ALL': set('UNION ALL'),
  UNION: set('UNION'),
  INTERSECT: set('INTERSECT'),
  'EXCEPT ALL': set('EXCEPT ALL'),
  'WITH, read twice': `WITH w AS (SELECT item, sum(amount) AS total FROM t GROUP BY item)
    SELECT a.total - b.total AS x FROM w a JOIN w b ON a.item = b.item + 1`,
  'WITH RECURSIVE': `WITH RECURSIVE r (x) AS (SELECT item FROM t WHERE NOT paid UNION ALL SELECT x - 500 FROM r WHERE x > 500)
    SELECT x FROM r`,
  row_number: over('row_number()', BY_VISITOR),
  rank: over('rank()', 'ORDER BY amount'),
  lag: over('lag(amount)', BY_VISITOR),
  'running sum': over('sum(amount)', 'PARTITION BY region ORDER BY ts'),
  'moving max': over('max(tip)', 'ORDER BY ts ROWS 500 PRECEDING'),
  'moving median': over('median(amount)', 'ORDER BY ts ROWS 500 PRECEDING'),
  'RANGE frame': over('avg(amount)', 'ORDER BY item RANGE BETWEEN 5 PRECEDING AND 5 FOLLOWING'),
  'whole partition': over('sum(amount)', 'PARTITION BY visitor'),
};

const lateral = (call, names, theirs) => [
  `SELECT x FROM t LATERAL VIEW ${call} v AS ${names}`,
  `SELECT ${theirs} AS x FROM t`,
];
const WORDS = "string_split(note, ' ')";
const TABLE_FUNCTIONS = {
  explode: lateral(`explode(${WORDS})`, 'x', `unnest(${WORDS})`),
  posexplode: lateral(`posexplode(${WORDS})`, 'x, word', `generate_subscripts(${WORDS}, 1)`),
  inline: lateral("inline([named_struct('a', item)])", 'x', 'unnest([item])'),
  range: lateral('range(item % 4)', 'x', 'unnest(range(item % 4))'),
  generate_series: lateral('generate_series(1, item % 4)', 'x', 'unnest(generate_series(1, item % 4))'),
};

const AGGREGATES = [
  ...['count', 'sum', 'avg', 'min', 'max', 'any_value', 'first', 'last', 'median'].map((name) => `${name}(tip)`),
  ...['stddev_samp', 'stddev_pop', 'var_samp', 'var_pop'].map((name) => `${name}(amount)`),
  ...['covar_samp', 'covar_pop', 'corr', 'arg_max', 'arg_min'].map((name) => `${name}(amount, tip)`),
  ...['count_if', 'bool_and', 'bool_or'].map((name) => `${name}(paid)`),
  ...['max', 'mode', 'approx_count_distinct'].map((name) => `${name}(visitor)`),
  'quantile_cont(amount, 0.9)',
  'quantile_disc(amount, 0.9)',
];
// These are measured by `len`, and some have another name in DuckDB.
const COLLECTING = {
  'array_agg(item)': 'array_agg(item)',
  'collect_list(item)': 'list(item)',
  'collect_set(item)': 'list(DISTINCT item)',
  'map_agg(ts, item)': 'map_keys(map(list(ts), list(item)))',
  "string_agg(note, ',')": "string_agg(note, ',')",
  "wm_concat(',', note)": "string_agg(note, ',')",
};

const tableOf = remembered(async (size) => {
  await load(`t${size}`, visits(size, { visitors: size / 5 }), VISIT_TYPES);
  return `t${size}`;
});
await load('small', visits(100), VISIT_TYPES);

function queryRow(name, query) {
  const [ours, theirs = ours] = [query].flat();
  const time = (run, sql) => async (size) => {
    const text = `SELECT max(x) FROM (${sql.replaceAll(/\bt\b/g, await tableOf(size))}) q`;
    return (await leastCost(() => run(text))) / size;
  };
  const baseline = { name: 'DuckDB', measure: time(duckQuery, theirs) };
  return { name, unit: 'row', sizes: SIZES, measure: time((sql) => db.query(sql), ours), baseline };
}

const byRegion = (call) => `SELECT ${call} AS x FROM t GROUP BY region`;
const sizeOf = (call) => `${/^(string_agg|wm_concat)/.test(call) ? 'length' : 'size'}(${call})`;

/** Each text is new, so none has been planned or compiled before. */
function firstRunRow(name, table) {
  const time = (run) => async () => {
    const from = await table();
    const costs = [];
    for (let least = 0; least < 9; least++)
      costs.push(
        await costOf(() => run(`SELECT region, avg(amount) FROM ${from} WHERE item > ${least} GROUP BY region`)),
      );
    return median(costs);
  };
  const baseline = { name: 'DuckDB', measure: time(duckQuery) };
  return { name, unit: 'query', measure: time((sql) => db.query(sql)), baseline };
}

// Names for one function share its code.
const codeOf = (definition) => definition.add ?? definition.process ?? definition.setup;
const builtIn = sqlLibrary.filter(({ kind }) => kind !== 'scalar');
const called = [...AGGREGATES, ...Object.keys({ ...COLLECTING, ...TABLE_FUNCTIONS })].map(calledIn);
const timedCode = builtIn.filter(({ name }) => called.includes(name)).map(codeOf);
const others = builtIn.filter((definition) => !timedCode.includes(codeOf(definition))).map(({ name }) => name);

export const rows = [
  ...Object.entries({ ...OPERATORS, ...TABLE_FUNCTIONS }).map(([name, query]) => queryRow(name, query)),
  ...AGGREGATES.map((call) => queryRow(call, byRegion(call))),
  ...Object.entries(COLLECTING).map(([ours, theirs]) => queryRow(ours, [sizeOf(ours), `len(${theirs})`].map(byRegion))),
  firstRunRow('first run, 100 rows', () => 'small'),
  firstRunRow('first run, 100,000 rows', () => tableOf(SIZES[0])),
  ...missingRows([...new Set(others)], called),
];
