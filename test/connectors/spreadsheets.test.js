// CSV as spreadsheets save it, through the reader of files and through the file source.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project } from '../cli/millrace.js';
import { inFolder } from '../database/support.js';
import { read } from './formats.js';
import { eventually, folder, hosted, running } from './transports.js';

const SALES = { item: 'string', amount: 'double', note: 'string' };

describe('a row of totals', () => {
  const TABLE = 'item,amount,note\ntea,1.5,a\nrice,2,\n';

  test.each([
    ['with the sum', `${TABLE}Total,3.5,\n`, 2],
    ['with a gap', 'item,amount,note\ntea,1.5,a\nrice,2,b\nGrand Total,9,\n', 2],
  ])('%s is an error record, unless the option says what to do', (_, text, count) => {
    const { rows, errors } = read('csv', SALES, text);
    expect([rows.length, errors]).toEqual([count, [expect.stringMatching(/^4: .*totals=skip/)]]);
    expect(read('csv', SALES, text, { totals: 'skip' })).toMatchObject({ rows, errors: [] });
    expect(read('csv', SALES, text, { totals: 'keep' }).rows).toHaveLength(count + 1);
  });

  test.each(['Total,55.5,', 'Total,3.5,oil'])('is not %s', (row) => {
    expect(read('csv', SALES, `${TABLE}${row}\n`)).toMatchObject({ lines: [2, 3, 4], errors: [] });
  });
});

describe('a row of units', () => {
  const HEADER = 'item,amount,note\n';
  const BODY = 'tea,1.5,a\nrice,2,b\n';

  test('is refused by a declared type, and skipped on request', () => {
    const text = `${HEADER},kg,\n${BODY}`;
    expect(read('csv', SALES, text)).toMatchObject({
      lines: [3, 4],
      errors: [expect.stringMatching(/^2: .*units=skip/)],
    });
    expect(read('csv', SALES, text, { units: 'skip' })).toMatchObject({ lines: [3, 4], errors: [] });
    expect(read('csv', SALES, HEADER + BODY, { units: 'skip' })).toMatchObject({ lines: [2, 3], errors: [] });
  });

  async function query(text, options = '') {
    const { db, at } = await inFolder({ 'in.csv': text });
    await db.query(`CREATE EXTERNAL TABLE t ${options} LOCATION ${at('in.csv')}`);
    return db.values('SELECT count(*), max(item) FROM t');
  }

  test.each([',-,', '-,[m/s²],-', ',€,', ',(°C),'])('%s is told by the numbers under it', async (row) => {
    const text = `${HEADER}${row}\n${BODY}`;
    await expect(query(text)).rejects.toThrow('looks like the units');
    expect(await query(text, "WITH SERDEPROPERTIES ('units' = 'skip')")).toEqual([[2, 'tea']]);
    expect(await query(text, "WITH SERDEPROPERTIES ('units' = 'keep')")).toEqual([[3, 'tea']]);
  });

  test.each(['salt,-,', 'm,-,s', ',n/a,', ',pending,', '-,,-', ',-,\nsalt,-,c'])('is not %j', async (rows) => {
    expect(await query(`${HEADER}${rows}\n${BODY}`)).toEqual([[2 + rows.split('\n').length, 'tea']]);
  });

  test('does not become a record of a pipeline', async () => {
    const { run } = project({ 'p.yaml': 'stages:\n  - remove: [/note]', 'in.csv': `${HEADER},-,\n${BODY}` });
    const stdout = '{"item":"tea","amount":"1.5"}\n{"item":"rice","amount":"2"}\n';
    expect(await run('run p.yaml -i in.csv')).toEqual({
      code: 1,
      stdout,
      stderr: expect.stringContaining('units=skip'),
    });
    expect(await run('run p.yaml -i in.csv --input-option units=skip')).toMatchObject({ code: 0, stdout });
  });
});

describe("a spreadsheet's number for a date", () => {
  const WHEN = { day: 'date', at: 'timestamp' };

  test('is read where it can be nothing else, and then settles the rest', () => {
    expect(read('csv', WHEN, 'day;at\n46027;46027,3958333333\n25570;46028\n').rows).toEqual([
      [new Date('2026-01-05'), new Date('2026-01-05T09:30Z')],
      [new Date('1970-01-02'), new Date('2026-01-06')],
    ]);
  });

  test('is never taken for milliseconds unasked', () => {
    const times = (text, options) => read('csv', { at: 'timestamp' }, text, options).rows.flat().map(Number);
    expect(() => times('at\n46027\n')).toThrow('date-numbers=');
    expect(times('at\n46027\n', { 'date-numbers': 'excel' })).toEqual([Date.UTC(2026, 0, 5)]);
    expect(times('at\n46027\n', { 'date-numbers': 'milliseconds' })).toEqual([46027]);
    expect(times('at\n40000\n1000\n46027\n')).toEqual([40000, 1000, 46027]);
  });

  test('is pointed out by --time, by SQL and by a conversion', async () => {
    const { run } = project({
      'app.siddhi': 'define stream S (day long); from S select currentTimeMillis() as now insert into Out;',
      'p.yaml': 'stages:\n  - convert: { /day: date }',
      'in.csv': 'day\n46027\n',
    });
    const [doubt, told, sql, converted] = await Promise.all([
      run('run app.siddhi -i in.csv -t day'),
      run('run app.siddhi -i in.csv -t day --input-option date-numbers=excel'),
      run('sql', "SELECT * FROM 'in.csv'"),
      run('run p.yaml -i in.csv'),
    ]);
    expect(doubt).toMatchObject({ code: 2, stderr: expect.stringContaining('date-numbers=') });
    expect(told.stdout).toBe(`{"now":${Date.UTC(2026, 0, 5)}}\n`);
    expect(sql.stderr).toContain('--type day=date');
    expect(converted).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('spreadsheet') });
  });
});

test('SQL finds the header under a row of group names, and reads windows-1252 alike in names and cells', async () => {
  const text = Buffer.from('Sales,2026,\nitem,\x80,note\ntea,1,\x93a\x94\n', 'latin1');
  const { stdout } = await project({ 'in.csv': text }).run('sql --encoding windows-1252', "SELECT * FROM 'in.csv'");
  expect(stdout).toBe('{"item":"tea","€":1,"note":"“a”"}\n');
});

describe('the file source', () => {
  const app = (file, options, map = '') =>
    `@source(type='file', file.uri='${file}', ${options}, @map(type='csv', header='true'${map}))
     define stream S (item string, amount double);`;

  async function once(content, options = '', map = '') {
    const file = folder()('in.csv');
    writeFileSync(file, content);
    const run = await running(app(file, `tailing='false'${options}`, map));
    await run.app.sourcesEnded();
    await run.app.stop();
    return { rows: run.events.map(Object.values), errors: run.errors.map(({ message }) => message), file };
  }

  const ROWS = [
    ['tea', 1.5],
    ['rice', 2],
  ];

  test.each([
    ['columns in another order', 'Amount,more,ITEM\n1.5,x,tea\n2,y,rice\n'],
    ['semicolons under a title', 'sep=;\r\nSales\r\n\r\nitem;amount\r\ntea;1,5\r\n;\r\nrice;2'],
    ['other names, by position', 'what,how much\ntea,1.5\nrice,2\n'],
  ])('reads %s', async (_, text) => {
    expect(await once(text)).toMatchObject({ rows: ROWS, errors: [] });
    if (text.startsWith('sep')) expect((await once(text, ", mode='text.full'")).rows).toEqual(ROWS);
  });

  test.each([
    ['a total', 'item,amount\ntea,1.5\nrice,2\nTotal,3.5\n', /@map's totals='skip'/],
    ['a stray quote', 'item,amount\n"salt,9\ntea,1.5\nrice,2\n', /quote/],
    [
      'a byte that is not UTF-8',
      Buffer.from('item,amount\ntea,1.5\n\xe9,3\nrice,2\n', 'latin1'),
      /line 3 .*--encoding/,
    ],
  ])('loses no other row to %s', async (_, text, message) => {
    expect(await once(text)).toMatchObject({ rows: ROWS, errors: [expect.stringMatching(message)] });
  });

  test('refuses a header that contradicts the positions', async () => {
    expect(await once('amount,sum\n1,2\n')).toMatchObject({
      rows: [],
      errors: [expect.stringContaining('no column item')],
    });
  });

  test('reads windows-1252, and deletes no file that it could not read', async () => {
    const text = Buffer.from('item,amount\n\x80,1\n', 'latin1');
    const deleting = ", action.after.process='delete'";
    const [named, unnamed] = [await once(text, `${deleting}, encoding='windows-1252'`), await once(text, deleting)];
    expect([named.rows, existsSync(named.file), existsSync(unnamed.file)]).toEqual([[['€', 1]], false, true]);
  });

  test('resumes under its header, in the middle of a cell that spans lines', async () => {
    const file = folder()('in.csv');
    const text = app(file, "file.polling.interval='5'");
    writeFileSync(file, 'amount;item\n1;a\n2;"b\n\n');
    const first = await hosted().start(text);
    await eventually(() => expect(first.events).toHaveLength(1));
    await first.app.stop();
    appendFileSync(file, 'c;""d"""\n3;e\n');
    const { events, errors } = await hosted().start(text, first.app.connections.positions());
    await eventually(() => expect(events).toHaveLength(2));
    expect([events.map(({ item }) => item), errors]).toEqual([['b\n\nc;"d"', 'e'], []]);
  });
});

test('a pipeline reads a column in other letters under the name that its paths have', async () => {
  const { run } = project({
    'p.yaml': `stages:
  - rename: { /NOTE: /note, "/'(Unit) (Price)'": /$1_$2 }
  - drop: \${record:value('/item') == 'tea'}
  - set:
      /first_name: \${record:value("/'First Name'")}
  - mask: [{ fields: [/card_no, /note] }]
  - convert: { /count: long, /Unit_Price: long }`,
    'in.csv': 'ITEM,NOTE,Card No,COUNT,First Name,Unit Price\ntea,a,1,1,Al,1\njam,b,4111,2,Bo,3\n',
    'twice.csv': 'COUNT,Count\n1,2\n',
  });
  const [found, twice] = await Promise.all([run('run p.yaml -i in.csv'), run('run p.yaml -i twice.csv')]);
  expect(JSON.parse(found.stdout)).toEqual({
    item: 'jam',
    note: 'x',
    card_no: 'xxxx',
    count: 2,
    'First Name': 'Bo',
    first_name: 'Bo',
    Unit_Price: 3,
  });
  expect(found.stderr).toContain('the column "ITEM" is read as /item');
  expect(twice).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('may mean the column "COUNT" or "Count"'),
  });
});

test("a conversion follows the file's decimal mark unless it has a locale", async () => {
  const { run } = project({
    'bare.yaml': 'stages:\n  - convert: { /weight: double }',
    'english.yaml': 'stages:\n  - convert: [{ fields: [/weight], to: double, locale: en-US }]',
    'in.csv': 'weight;n\n1,250;a\n1.234,5;b\n1.250;c\n',
    'sum.yaml': 'stages:\n  - aggregate: { function: sum, input: /weight, output: /weight }',
    'unclear.tsv': 'weight\tn\n1,250\ta\n2\tb\n',
    'points.csv': 'weight;n\n1,250;a\n2.5;b\n',
  });
  const runs = [
    'bare.yaml -i in.csv',
    'bare.yaml -i points.csv',
    'english.yaml -i in.csv',
    'sum.yaml -i in.csv',
    'bare.yaml -i unclear.tsv',
  ];
  const results = await Promise.all(runs.map((each) => run(`run ${each}`)));
  expect(results.map(({ stdout }) => stdout.match(/(?<="weight":)[\d.]+/g))).toEqual([
    ['1.25', '1234.5'],
    ['1250', '2.5'],
    ['1250', '1.25'],
    ['1.25', '1235.75'],
    ['2'],
  ]);
  expect(results[0].stderr).toMatch(/in.csv:4: .*"1.250" may be a decimal mark or separate thousands/);
});
