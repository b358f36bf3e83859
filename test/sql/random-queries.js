import { Decimal } from 'millrace/sdk';
import { dice } from '../support/dice.js';
import { aggregateCall, DATES, expression, sortKey, TEXTS, TYPES, windowCall } from './random-expressions.js';

const COLUMNS = {
  id: 'int',
  k: 'int',
  n: 'bigint',
  d: 'double',
  m: 'decimal(10,2)',
  s: 'string',
  b: 'boolean',
  dt: 'date',
};
const COLUMN_TYPES = {
  id: 'whole',
  k: 'whole',
  n: 'whole',
  d: 'double',
  m: 'decimal',
  s: 'text',
  b: 'bool',
  dt: 'date',
};
const SIZES = { t1: 14, t2: 9, t3: 5, one: 1, nothing: 0 };

/** Few different values and many nulls, so that there are ties and matches. */
export function randomTables(seed) {
  const roll = dice(seed);
  const orNull = (value) => (roll.chance(0.2) ? null : value);
  const row = (id) => ({
    id,
    k: orNull(roll.between(0, 3)),
    n: orNull(roll.between(-2, 5)),
    d: orNull(roll.between(-6, 10) / 4),
    m: orNull(new Decimal(roll.between(-6, 20)).times('0.15')),
    s: orNull(roll.pick(TEXTS)),
    b: orNull(roll.chance(0.5)),
    dt: orNull(new Date(roll.pick(DATES))),
  });
  return Object.fromEntries(
    Object.entries(SIZES).map(([name, size]) => [name, { columns: COLUMNS, rows: roll.several(size, size, row) }]),
  );
}

/** A query with one right result, and whether the order of its rows is part of that. */
export function randomQuery(seed) {
  return new Writer(dice(seed)).statement();
}

class Writer {
  names = 0;
  named = [];

  constructor(roll) {
    this.roll = roll;
  }

  statement() {
    const { roll } = this;
    const tables = roll.several(0, roll.chance(0.25) ? 2 : 0, () => {
      const { sql, types } = this.query(1, []);
      const name = `w${this.names++}`;
      this.named.push({ name, types });
      return `${name} AS (${sql})`;
    });
    const { sql, isOrdered } = this.query(2, [], undefined, true);
    return { sql: tables.length > 0 ? `WITH ${tables.join(', ')} ${sql}` : sql, isOrdered };
  }

  /** Its columns are c0, c1 and so on. `outer` are the columns that it may be correlated with. */
  query(depth, outer, wanted, isTop = false) {
    const { roll } = this;
    let { sql, types } = this.select(depth, outer, wanted, isTop);
    while (!types.includes('inexact') && roll.chance(0.13)) {
      const operator = `${roll.pick(['UNION', 'UNION', 'INTERSECT', 'EXCEPT'])}${roll.pick(['', ' ALL'])}`;
      sql += ` ${operator} ${this.select(0, outer, types).sql}`;
    }
    const isOrdered = !types.includes('inexact') && roll.chance(isTop ? 0.5 : 0.15);
    if (isOrdered)
      sql += ` ORDER BY ${types.map((_, index) => sortKey(roll, roll.chance(0.5) ? `c${index}` : index + 1)).reverse()}`;
    if (isOrdered && roll.chance(isTop ? 0.4 : 1))
      sql += ` LIMIT ${roll.between(1, 7)}${roll.chance(0.3) ? ` OFFSET ${roll.between(0, 3)}` : ''}`;
    return { sql, types, isOrdered };
  }

  select(depth, outer, wanted, isTop) {
    const { roll } = this;
    const from = this.from(depth);
    const rows = this.scope(depth, [...from.columns, ...outer]);
    const tests = [
      outer.length > 0 && roll.chance(0.8) && this.link(from.columns, outer),
      roll.chance(0.45) && expression(roll, rows, 'bool'),
    ].filter(Boolean);
    let tail = ` FROM ${from.sql}${tests.length > 0 ? ` WHERE ${tests.join(' AND ')}` : ''}`;
    let scope = rows;
    let isUnique = from.isUnique;
    let inexact;
    if (roll.chance(0.35)) {
      const keys = [...new Set(roll.several(0, 2, () => roll.pick(from.columns)))].map((key) =>
        key.type === 'whole' && roll.chance(0.3) ? { ...key, sql: `(${key.sql} % 2)` } : key,
      );
      const measures = roll.several(1, 3, () => this.measure(from.columns, false));
      inexact = isTop && roll.chance(0.4) && this.measure(from.columns, true);
      scope = { columns: [...keys, ...measures] };
      const list = keys.map(({ sql }) => sql).join(', ');
      // In a correlated subquery, DuckDB can lose the row of the empty grouping set.
      isUnique = keys.length === 0 || outer.length > 0 || roll.chance(0.85);
      if (keys.length > 0) tail += ` GROUP BY ${isUnique ? list : `${roll.pick(['ROLLUP', 'CUBE'])} (${list})`}`;
      if (roll.chance(0.3)) tail += ` HAVING (${expression(roll, scope, 'bool')} OR count(*) > 2)`;
    }
    const items = wanted
      ? wanted.map((type) => ({ sql: expression(roll, scope, type), type }))
      : this.items(scope, isUnique, outer);
    if (inexact) items.push(inexact);
    const list = items.map(({ sql }, index) => `${sql} AS c${index}`).join(', ');
    return {
      sql: `SELECT ${!inexact && roll.chance(0.15) ? 'DISTINCT ' : ''}${list}${tail}`,
      types: items.map(({ type }) => type),
    };
  }

  items(scope, isUnique, outer) {
    const { roll } = this;
    const own = { columns: scope.columns.filter((column) => !outer.includes(column)), isUnique };
    return roll.several(1, 4, () => {
      if (roll.chance(0.15)) return windowCall(roll, own);
      const type = roll.chance(0.8) ? roll.pick(scope.columns).type : roll.pick(TYPES);
      return { sql: expression(roll, scope, type), type };
    });
  }

  measure(columns, inexact) {
    return aggregateCall(this.roll, { columns }, inexact);
  }

  scope(depth, columns) {
    const { roll } = this;
    if (depth === 0) return { columns };
    const outer = () => (roll.chance(0.7) ? columns : []);
    const operand = (type) => expression(roll, { columns }, type, 1);
    const test = () => {
      const type = roll.pick(['whole', 'whole', ...TYPES]);
      const inner = () => this.query(depth - 1, outer(), [type]).sql;
      return roll.oneOf(
        () => `(${roll.pick(['', 'NOT '])}EXISTS (${inner()}))`,
        () => `(${operand(type)} ${roll.pick(['IN', 'NOT IN'])} (${inner()}))`,
        () => `(${operand(type)} ${roll.pick(['=', '<>', '<', '>='])} ${roll.pick(['ANY', 'ALL'])} (${inner()}))`,
      );
    };
    const subquery = (type) => {
      const from = this.from(0);
      const value = expression(roll, from, type, 1);
      const tail = `FROM ${from.sql}${roll.chance(0.8) ? ` WHERE ${this.link(from.columns, columns)}` : ''}`;
      return roll.oneOf(
        () => `(SELECT ${roll.pick(['min', 'max'])}(${value}) ${tail})`,
        () => `(SELECT ${value} AS c0 ${tail} ORDER BY c0 LIMIT 1)`,
        type === 'whole' && (() => `(SELECT count(*) + ${operand(type)} ${tail})`),
      );
    };
    return { columns, test, subquery };
  }

  /** A condition between two sets of columns, most often an equality. */
  link(some, others) {
    const { roll } = this;
    const pairs = some.flatMap((a) => others.filter((b) => a.type === b.type).map((b) => [a.sql, b.sql]));
    if (pairs.length === 0) return expression(roll, { columns: [...some, ...others] }, 'bool', 1);
    const test = () =>
      roll.pick(pairs).join(` ${roll.pick(['=', '=', '=', '=', '=', '<', '>=', '<>', 'IS NOT DISTINCT FROM'])} `);
    return roll.chance(0.8) ? `(${test()})` : `((${test()}) ${roll.pick(['AND', 'OR'])} (${test()}))`;
  }

  from(depth) {
    const { roll } = this;
    let from = this.source(depth);
    for (let joins = 0; joins < 2 && roll.chance(depth > 0 ? 0.4 : 0.15); joins++)
      from = this.join(from, this.source(depth), depth, joins === 0);
    return from;
  }

  join(left, right, depth, isFirst) {
    const { roll } = this;
    const type = roll.pick(['INNER', 'INNER', 'LEFT', 'LEFT', 'RIGHT', 'FULL', 'SEMI', 'ANTI', 'CROSS']);
    const both = [...left.columns, ...right.columns];
    const isHalf = type === 'SEMI' || type === 'ANTI';
    const result = (condition, columns = both) => ({
      sql: `${left.sql} ${type} JOIN ${right.sql}${condition}`,
      columns: isHalf ? left.columns : columns,
      isUnique: left.isUnique && right.isUnique,
    });
    if (type === 'CROSS') return result('');
    if (isFirst && left.isUnique && right.isUnique && roll.chance(0.2))
      return result(` USING (${roll.pick(['k', 'n, b', 's'])})`);
    const more = roll.chance(0.3)
      ? ` AND ${expression(roll, this.scope(type === 'INNER' ? depth : 0, both), 'bool', 1)}`
      : '';
    return result(` ON ${this.link(left.columns, right.columns)}${more}`);
  }

  source(depth) {
    const { roll } = this;
    const alias = `r${this.names++}`;
    const numbered = (sql, types) => ({
      sql: `${sql} ${alias}`,
      columns: types.map((type, index) => ({ sql: `${alias}.c${index}`, type })),
    });
    if (this.named.length > 0 && roll.chance(0.5)) {
      const { name, types } = roll.pick(this.named);
      return numbered(name, types);
    }
    if (depth > 0 && roll.chance(0.22)) {
      const { sql, types } = this.query(depth - 1, []);
      return numbered(`(${sql})`, types);
    }
    const table = roll.chance(0.88) ? roll.pick(['t1', 't2', 't3']) : roll.pick(['one', 'nothing']);
    const columns = Object.entries(COLUMN_TYPES).map(([name, type]) => ({ sql: `${alias}.${name}`, type }));
    return { sql: `${table} ${alias}`, columns, isUnique: true };
  }
}
