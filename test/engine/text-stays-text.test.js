// SiddhiQL's names and strings are tried in values.test.js, and EL's in el/language.test.js.
import { describe, expect, test } from 'vitest';
import { write } from '../connectors/formats.js';
import { eventually, running } from '../connectors/transports.js';
import { open as openDatabase } from '../database/support.js';
import { run } from '../pipeline/support.js';
import { ssql } from '../streamsql/ssql.js';

const TEXTS = ['__proto__', 'a"b', "it's", '${ x', '\\', '*/ throw 1 /*', '`; throw 1; `', '\u2028', '\n// }\n  {'];

describe.each(TEXTS)('%j stays text', (text) => {
  test('as a name and a string of SQL', async () => {
    const db = await openDatabase();
    const [name, literal] = [`"${text.replaceAll('"', '""')}"`, `'${text.replaceAll("'", "''")}'`];
    await db.register('t', [{ [text]: text }, { [text]: 'other' }]);
    const rows = await db.query(`SELECT a.${name}, max(${literal}) AS v FROM t a JOIN t b ON a.${name} = b.${name}
      WHERE a.${name} IN (${literal}, 'x') GROUP BY a.${name} ORDER BY a.${name}`);
    expect(rows.flatMap(Object.entries).flat()).toEqual([text, text, 'v', text]);
  });

  test('as a string of StreamSQL', async () => {
    const literal = `'${text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n')}'`;
    const app = await ssql(`CREATE INPUT STREAM S (v string);
      SELECT ${literal} AS v FROM S WHERE v == ${literal} => CREATE OUTPUT STREAM Out;`);
    expect(app.send('S', text, 'other').rows).toEqual([[text]]);
  });

  test("as a pipeline's parameter and a record's key", async () => {
    const stages = [{ set: { '/v': '${P}' } }];
    const { out } = await run({ parameters: { P: 'x' }, stages }, [{ [text]: 1 }], { params: { P: text } });
    expect(out.flatMap(Object.entries).flat()).toEqual([text, 1, 'v', text]);
  });
});

test('for a spreadsheet, neither a name nor a cell is a formula, and a negative number stays one', () => {
  const text = write('csv', { '=A1': 'any' }, [['@SUM(A1)'], [-5], ['-5+A1']], { spreadsheet: true });
  expect(text).toBe("\ufeff'=A1\n'@SUM(A1)\n-5\n'-5+A1\n");
});

test('the csv mapping guards formulas for a spreadsheet, and takes the guard off again', async () => {
  const map = "@map(type='csv', spreadsheet='true')";
  const { app, events } = await running(`
    @sink(type='inMemory', topic='sheet', ${map}) define stream In (v string);
    @source(type='inMemory', topic='sheet', ${map}) define stream Back (v string);
    @source(type='inMemory', topic='sheet', @map(type='csv')) define stream Raw (v string);
    from Back insert into S; from Raw insert into S;`);
  app.input('In').send({ v: '=1+1' });
  await eventually(() => expect(events.map(({ v }) => v).sort()).toEqual(["'=1+1", '=1+1']));
});
