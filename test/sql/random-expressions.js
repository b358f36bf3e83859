/** Doubles are quarters, so that their sums and products are exact, and groups and ties are the same in any engine. */
export const TYPES = ['whole', 'double', 'decimal', 'text', 'bool', 'date'];
export const TEXTS = ['', 'a', 'b', 'ab', 'Ab', 'abc', 'b a', 'null', "it's", 'é%', ' x_'];
export const DATES = ['2023-12-31', '2024-01-01', '2024-01-31', '2024-02-29', '2024-03-01'];

const COMPARISONS = ['=', '=', '<>', '<', '<=', '>', '>='];
const CAST_NAMES = {
  whole: 'BIGINT',
  double: 'DOUBLE',
  decimal: 'DECIMAL(10,2)',
  text: 'VARCHAR',
  bool: 'BOOLEAN',
  date: 'DATE',
};

export function constant(roll, type) {
  if (roll.chance(0.05)) return `CAST(NULL AS ${CAST_NAMES[type]})`;
  return {
    whole: () => `(${roll.between(-2, 5)})`,
    double: () => `CAST(${roll.between(-6, 10) / 4} AS DOUBLE)`,
    decimal: () => `CAST(${(roll.between(-9, 30) / 10).toFixed(2)} AS DECIMAL(10,2))`,
    text: () => `'${roll.pick(TEXTS).replace("'", "''")}'`,
    bool: () => roll.pick(['TRUE', 'FALSE']),
    date: () => `DATE '${roll.pick(DATES)}'`,
  }[type]();
}

/** A scope has `columns` of `{ sql, type }`, and may have `subquery(type)` and `test()`, which make subqueries. */
export function expression(roll, scope, type, depth = 2) {
  const columns = scope.columns.filter((column) => column.type === type);
  const leaf = () => (columns.length > 0 && roll.chance(0.85) ? roll.pick(columns).sql : constant(roll, type));
  if (depth === 0 || (type !== 'bool' && roll.chance(0.45))) return leaf();
  const of = (wanted) => expression(roll, scope, wanted, depth - 1);
  const same = () => of(type);
  if (scope.subquery && roll.chance(0.15)) return type === 'bool' ? scope.test() : scope.subquery(type);
  if (roll.chance(0.75)) return roll.oneOf(...MAKERS[type](roll, of));
  return roll.oneOf(
    () => `CASE WHEN ${of('bool')} THEN ${same()} ${roll.chance(0.6) ? `ELSE ${same()} ` : ''}END`,
    () => `CASE ${of('whole')} WHEN 1 THEN ${same()} WHEN ${of('whole')} THEN ${same()} END`,
    () => `coalesce(${same()}, ${same()})`,
    () => `${roll.pick(['nullif', 'ifnull', 'greatest', 'least'])}(${same()}, ${same()})`,
    () => `if(${of('bool')}, ${same()}, ${same()})`,
  );
}

const MAKERS = {
  whole: (roll, of) => [
    () => `(${of('whole')} ${roll.pick(['+', '-', '*'])} ${of('whole')})`,
    () => `(${of('whole')} ${roll.pick(['%', '//'])} ${roll.between(2, 3)})`,
    () => `CAST(${roll.pick(['abs', '-', 'sign'])}(${of('whole')}) AS BIGINT)`,
    () => `length(${of('text')})`,
    () => `instr(${of('text')}, ${of('text')})`,
    () => `CAST(${of(roll.pick(['double', 'decimal', 'bool']))} AS BIGINT)`,
    () => `EXTRACT(${roll.pick(['month', 'day', 'quarter', 'week', 'dow'])} FROM ${of('date')})`,
    () => `(${of('date')} - ${of('date')})`,
  ],
  double: (roll, of) => [
    () => `(${of('double')} ${roll.pick(['+', '-', '*'])} ${of(roll.pick(['double', 'whole']))})`,
    () => `(${of(roll.pick(['double', 'whole']))} / ${roll.pick([2, 4])})`,
    () => `${roll.pick(['abs', 'floor', 'ceil', 'round', 'trunc'])}(${of('double')})`,
  ],
  decimal: (roll, of) => [
    () => `(${of('decimal')} ${roll.pick(['+', '-'])} ${roll.chance(0.7) ? of('decimal') : '0.1'})`,
    () => `CAST(${of('decimal')} * ${of('decimal')} AS DECIMAL(16,2))`,
    // Beside a sum, which has 38 digits, DuckDB would round all other values to the smaller scale.
    () => `CAST(round(${of('decimal')}, 1) AS DECIMAL(16,2))`,
    () => `abs(${of('decimal')})`,
  ],
  text: (roll, of) => [
    () => `CAST(${of('text')} || ${of('text')} AS VARCHAR)`,
    () => `concat(${of('text')}, ${of('whole')})`,
    () => `${roll.pick(['upper', 'lower', 'trim', 'reverse'])}(${of('text')})`,
    () => `substr(${of('text')}, ${roll.between(-1, 3)}, ${roll.between(0, 3)})`,
    () => `${roll.pick(['left', 'right'])}(${of('text')}, ${roll.between(-1, 2)})`,
    () => `replace(${of('text')}, 'a', ${of('text')})`,
    () => `lpad(${of('text')}, ${roll.between(0, 4)}, '.-')`,
    () => `CAST(${of(roll.pick(['whole', 'bool', 'date']))} AS VARCHAR)`,
  ],
  date: (roll, of) => [
    () => `(${of('date')} + ${roll.between(0, 31)})`,
    () =>
      `CAST(${of('date')} ${roll.pick(['+', '-'])} INTERVAL ${roll.between(1, 13)} ${roll.pick(['DAY', 'MONTH', 'YEAR'])} AS DATE)`,
    () => `CAST(date_trunc('${roll.pick(['month', 'week', 'year'])}', ${of('date')}) AS DATE)`,
    () => `last_day(${of('date')})`,
  ],
  bool(roll, of) {
    const type = roll.pick([...TYPES, 'whole', 'whole']);
    const not = roll.pick(['', 'NOT ']);
    const compared = () => `(${of(type)} ${roll.pick(COMPARISONS)} ${of(type)})`;
    return [
      compared,
      compared,
      () => `(${of('whole')} ${roll.pick(COMPARISONS)} ${of(roll.pick(['double', 'decimal']))})`,
      () => `(${of('bool')} ${roll.pick(['AND', 'OR'])} ${of('bool')})`,
      () => `(${compared()} OR ${compared()})`,
      () => `(NOT ${of('bool')})`,
      () => `(${of(type)} IS ${not}NULL)`,
      () => `(${of('bool')} IS ${not}${roll.pick(['TRUE', 'FALSE'])})`,
      () => `(${of(type)} IS ${not}DISTINCT FROM ${of(type)})`,
      () => `(${of(type)} ${not}BETWEEN ${of(type)} AND ${of(type)})`,
      () => `(${of(type)} ${not}IN (${roll.several(2, 3, () => of(type))}))`,
      () => `(${of(type)} ${not}IN (${roll.several(9, 10, () => constant(roll, type))}))`,
      () =>
        `(${of('text')} ${not}${roll.pick(['LIKE', 'ILIKE'])} '${roll.pick(['a%', '%b', '_', '%a_%', 'a_c', '%', '_%_'])}')`,
    ];
  },
};

/** An aggregate whose result depends on no order, and is exact unless `inexact` allows otherwise. */
export function aggregateCall(roll, scope, inexact) {
  const of = (type) => expression(roll, scope, type, 1);
  const type = roll.pick(TYPES);
  const number = roll.pick(['whole', 'double', 'decimal']);
  const distinct = roll.chance(0.2) ? 'DISTINCT ' : '';
  const [call, result] = roll.oneOf(
    () => ['count(*)', 'whole'],
    () => [`count(${distinct}${of(type)})`, 'whole'],
    () => [`sum(${distinct}${of(number)})`, number],
    () => [`sum(${of(number)})`, number],
    () => [`${roll.pick(['min', 'max'])}(${of(type)})`, type],
    () => [`${roll.pick(['bool_and', 'bool_or'])}(${of('bool')})`, 'bool'],
    () => [`median(${of('double')})`, 'double'],
    inexact && (() => [`${roll.pick(['avg', 'avg', 'stddev_pop', 'var_samp'])}(${of(number)})`, 'inexact']),
  );
  return { sql: roll.chance(0.15) ? `${call} FILTER (WHERE ${of('bool')})` : call, type: result };
}

export function sortKey(roll, sql) {
  return `${sql}${roll.pick(['', '', ' DESC'])}${roll.pick(['', '', ' NULLS FIRST', ' NULLS LAST'])}`;
}

/** Functions that tell tied rows apart need a scope whose rows all differ, and get an order by every column. */
export function windowCall(roll, scope) {
  const column = () => roll.pick(scope.columns);
  const partition = roll.chance(0.6) ? `PARTITION BY ${roll.several(1, 2, () => column().sql)} ` : '';
  const tied = `${partition}ORDER BY ${roll.several(1, 2, () => sortKey(roll, column().sql))}`;
  const total = `${tied}, ${scope.columns.map(({ sql }) => sql)}`;
  const edges = (reach) => {
    const bounds = [
      'UNBOUNDED PRECEDING',
      `${reach()} PRECEDING`,
      'CURRENT ROW',
      `${reach()} FOLLOWING`,
      'UNBOUNDED FOLLOWING',
    ];
    const start = roll.between(0, 3);
    const end = roll.between(Math.max(start, 1), 4);
    return `BETWEEN ${bounds[start]} AND ${bounds[end]}`;
  };
  const count = () => roll.between(0, 3);
  const numbers = scope.columns.filter(({ type }) => ['whole', 'double', 'decimal'].includes(type));
  const over = (window) => {
    const { sql, type } = aggregateCall(roll, scope, false);
    return { sql: `${sql} OVER (${window})`, type };
  };
  const { sql: value, type } = column();
  const nulls = roll.chance(0.3) ? ' IGNORE NULLS' : '';
  return roll.oneOf(
    () => ({ sql: `${roll.pick(['rank', 'dense_rank'])}() OVER (${tied})`, type: 'whole' }),
    () => ({ sql: `floor(1024 * ${roll.pick(['percent_rank', 'cume_dist'])}() OVER (${tied}))`, type: 'double' }),
    () => over(roll.pick([partition, tied, `${tied} GROUPS ${edges(count)}`])),
    numbers.length > 0 &&
      (() => over(`${partition}ORDER BY ${sortKey(roll, roll.pick(numbers).sql)} RANGE ${edges(count)}`)),
    ...(scope.isUnique
      ? [
          () => ({ sql: `${roll.pick(['row_number()', 'ntile(3)'])} OVER (${total})`, type: 'whole' }),
          () => over(`${total} ROWS ${edges(count)}`),
          () => ({
            sql: `${roll.pick(['lag', 'lead'])}(${value}, ${roll.between(1, 2)}, ${constant(roll, type)}${nulls}) OVER (${total})`,
            type,
          }),
          () => ({
            sql: `${roll.pick([`first_value(${value}`, `last_value(${value}`, `nth_value(${value}, 2`])}${nulls}) OVER (${total} ROWS ${edges(count)})`,
            type,
          }),
        ]
      : []),
  );
}
