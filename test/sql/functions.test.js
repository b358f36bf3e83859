import { aggregate, Decimal, scalar, table } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { sqlLibrary } from '../../dist/library/sql/index.js';
import { complaintOf, sampleDatabase, valuesOf } from './support.js';

const withFunctions = (...functions) => sampleDatabase({ functions });
const giving = (name, params, result) => scalar({ name, params, returns: 'string', call: () => result });

describe("users' functions", () => {
  test('overloads are chosen by the types of the arguments', async () => {
    const db = await withFunctions(
      ...['int', 'double', 'string', 'timestamp'].map((type) => giving('kind', { x: type }, type)),
    );
    expect(
      await valuesOf(db, "SELECT kind(1), kind(1.5), kind(a), kind('x'), kind(DATE '2024-01-01') FROM t LIMIT 1"),
    ).toEqual([['int', 'double', 'double', 'string', 'timestamp']]);
  });

  test('an argument is narrowed where no overload is wide enough, and checked', async () => {
    const db = await withFunctions(
      scalar({ name: 'half', params: { x: 'int' }, returns: 'double', call: (x) => x / 2 }),
    );
    expect(await valuesOf(db, 'SELECT half(a) FROM t LIMIT 1')).toEqual([[0.5]]);
    await expect(db.query('SELECT half(a * 3000000000) FROM t')).rejects.toThrow('3000000000 cannot be cast to int');
    expect(await complaintOf(db, 'SELECT half(c) FROM t')).toMatchObject({ code: 'argument-type', at: 'c' });
  });

  test('letter case is ignored, and an exact match wins', async () => {
    const db = await withFunctions(
      giving('lower_test', {}, 'a'),
      giving('dns:isPrivate', {}, 'b'),
      giving('Upper', { x: 'string' }, 'c'),
    );
    const sql =
      "SELECT Lower_test(), dns:isPrivate(), DNS:ISPRIVATE(), Upper('x'), upper('x'), STR:upper('x'), calljs('dns', 'isPrivate')";
    expect(await valuesOf(db, sql)).toEqual([['a', 'b', 'b', 'c', 'X', 'X', 'b']]);
  });

  test('they hide built-ins, but never change an operator', async () => {
    const db = await withFunctions(giving('like', { x: 'string', y: 'string' }, 'mine'), giving('mod', {}, 'mine'));
    expect(await valuesOf(db, "SELECT like('a', 'a'), 'a' LIKE 'a', mod()")).toEqual([['mine', true, 'mine']]);
  });

  test('an aggregate works with GROUP BY, DISTINCT, FILTER and OVER, and knows its fields', async () => {
    const seen = new Set();
    const lengths = aggregate({
      name: 'lengths',
      signature: '*->bigint',
      init(ctx) {
        seen.add(`${ctx.args[0].field?.name} to ${ctx.outputs[0]?.name}`);
        return { total: 0 };
      },
      add: (state, ...values) => Object.assign(state, { total: state.total + values.join('').length }),
      result: ({ total }) => total,
    });
    const db = await withFunctions(lengths);
    expect(await valuesOf(db, 'SELECT a, lengths(b, c) AS n FROM t GROUP BY a ORDER BY n')).toEqual([
      [2, 2],
      [1, 4],
    ]);
    expect([...seen]).toEqual(['b to n']);
    expect(await valuesOf(db, 'SELECT lengths(DISTINCT a), lengths(*) FILTER (WHERE a = 1) FROM t')).toEqual([[2, 5]]);
    expect(await valuesOf(db, 'SELECT lengths(c) OVER (ORDER BY b ROWS 1 PRECEDING) FROM t ORDER BY b')).toEqual([
      [3],
      [3],
      [1],
    ]);
  });

  test('a signature that ends in * has as many string columns as AS names', async () => {
    const pieces = table({
      name: 'pieces',
      signature: 'any->bigint,*',
      process: (ctx, value) => ctx.emit(0, ...String(value).split('.')),
    });
    const db = await withFunctions(pieces);
    expect(await db.query('SELECT pieces(1.5) AS (n, p, q)')).toEqual([{ n: 0, p: '1', q: '5' }]);
    await expect(db.query('SELECT pieces(1.5) AS (n, p)')).rejects.toThrow(/pieces/);
  });

  test('a table function gets its rows as DISTRIBUTE BY and SORT BY left them', async () => {
    const trail = table({
      name: 'trail',
      signature: 'string->string',
      init: () => [],
      process: (ctx, value) => ctx.state.push(value),
      close: (ctx) => ctx.emit(ctx.state.join()),
    });
    const rows = ['a1', 'b3', 'a2', 'b1', 'a3'].map(([k, v]) => ({ k, v }));
    const db = await sampleDatabase({ functions: [trail] }, rows);
    const through = async (order) =>
      (await db.query(`SELECT trail(k || v) AS s FROM (SELECT * FROM t ${order}) u`))[0].s;
    expect(await through('DISTRIBUTE BY k SORT BY v DESC')).toBe('a3,a2,a1,b3,b1');
    expect(await through('DISTRIBUTE BY k SORT BY k DESC, v')).toBe('b1,b3,a1,a2,a3');
    expect(await through('CLUSTER BY v')).toBe('a1,b1,a2,b3,a3');
  });

  test('lateral views chain', async () => {
    const sql = `SELECT p.i, w FROM (SELECT 'a b,c' AS s) u LATERAL VIEW posexplode(split(s, ',')) p AS i, part
      LATERAL VIEW explode(split(part, ' ')) q AS w WHERE w <> 'b'`;
    expect(await valuesOf(await sampleDatabase(), sql)).toEqual([
      [0, 'a'],
      [1, 'c'],
    ]);
  });
});

/** An example's value as SQL. */
function written(value) {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Date) return `TIMESTAMP '${value.toISOString()}'`;
  if (value instanceof Uint8Array) return `CAST(${written(new TextDecoder().decode(value))} AS BINARY)`;
  if (Decimal.isDecimal(value)) return `${value}BD`;
  if (Array.isArray(value)) return `array(${value.map(written)})`;
  return value instanceof Map
    ? `map(${[...value].flat().map(written)})`
    : `named_struct(${Object.entries(value).flat().map(written)})`;
}

/** Arguments come from columns where they may, since a call on constants is worked out by the planner. */
function queryFor({ name, parameters }, rows) {
  const isConstant = (index) => parameters[index]?.passing === 'const' || /struct|sql:field/.test(name);
  const args = rows[0].map((value, index) => (isConstant(index) ? written(value) : `col${index}`));
  return `SELECT ${name}(${args}) FROM VALUES ${rows.map((row) => `(${[...row, 0].map(written)})`)}`;
}

test('every built-in keeps its examples', async () => {
  const db = await sampleDatabase();
  for (const definition of sqlLibrary) {
    for (const { args, rows = [args], result } of definition.examples) {
      const sql = queryFor(definition, rows);
      expect(await valuesOf(db, sql), sql).toEqual(definition.kind === 'table' ? result : [[result]]);
    }
  }
});

test('rounding leaves a double that has no more places than are asked for', async () => {
  const rows = Array.from({ length: 2000 }, (_, cents) => ({ x: (cents - 1000) / 100 }));
  const db = await sampleDatabase({}, rows);
  const changed = 'SELECT x FROM t WHERE floor(x, 2) <> x OR ceil(x, 2) <> x OR trunc(x, 2) <> x OR round(x, 2) <> x';
  expect(await valuesOf(db, changed)).toEqual([]);
  expect(await valuesOf(db, 'SELECT floor(0.295, 2), ceil(1.101, 2), trunc(-0.299, 2)')).toEqual([[0.29, 1.11, -0.29]]);
});

test('get_json_object gives the same whether or not the text has a long number elsewhere', async () => {
  const db = await sampleDatabase();
  for (const id of ['1', '9007199254740993']) {
    const json = `{"id":${id},"twice":1,"twice":2,"price":1.50,"rate":0.12345678901234567891}`;
    const paths = ['id', 'twice', 'price', 'rate'].map((name) => `get_json_object('${json}', '$.${name}')`);
    expect(await valuesOf(db, `SELECT ${paths.join()}`)).toEqual([[id, '2', '1.5', '0.12345678901234567891']]);
  }
});

test('get_json_object gives null for a text that is not JSON, but fails on JSON that is too deep', async () => {
  const db = await sampleDatabase();
  const query = "SELECT get_json_object(?, '$[0]')";
  for (const text of ['[1,', '[NaN,', '']) expect(await valuesOf(db, query, [text])).toEqual([[null]]);
  await expect(valuesOf(db, query, ['['.repeat(501) + ']'.repeat(501)])).rejects.toThrow('nests more than 500 deep');
});

test('unbase64 takes the line break that programs write after the padding', async () => {
  expect(await valuesOf(await sampleDatabase(), 'SELECT hex(unbase64(?))', ['w6k=\n'])).toEqual([['C3A9']]);
});
