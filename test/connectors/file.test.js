import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';
import { eventually, folder, hosted, running, upTo } from './transports.js';

const lines = (...numbers) => numbers.map((n) => `${n}\n`).join('');
const reading = (options, map = '') =>
  `@source(type='file', ${options}, file.polling.interval='5', dir.polling.interval='5', @map(type='csv'${map}))
   define stream S (n int);`;

test('tailing waits for the file and for the end of a line, and follows both kinds of rotation', async () => {
  const log = folder()('app.log');
  const { numbers, errors } = await running(reading(`file.uri='file:${log}'`));
  const reaches = (count) => eventually(() => expect(numbers()).toEqual(upTo(count)));
  writeFileSync(log, `${lines(...upTo(10))}1`);
  await reaches(10);
  appendFileSync(log, lines(0, 11));
  renameSync(log, `${log}.1`);
  writeFileSync(log, lines(12));
  await reaches(13);
  appendFileSync(`${log}.1`, lines(13));
  await reaches(14);
  rmSync(`${log}.1`);
  appendFileSync(log, lines(14));
  copyFileSync(log, `${log}.2`);
  writeFileSync(log, lines(15, 16, 17));
  await reaches(18);
  appendFileSync(log, lines(18));
  rmSync(log);
  writeFileSync(log, lines(19));
  await reaches(20);
  expect(errors).toEqual([]);
});

test('a saved position resumes after the file was rotated twice meanwhile', async () => {
  const log = folder()('app.log');
  writeFileSync(log, lines(0, 1));
  const first = await hosted().start(reading(`file.uri='${log}'`));
  await eventually(() => expect(first.numbers()).toEqual([0, 1]));
  await first.app.stop();
  appendFileSync(log, lines(2));
  renameSync(log, `${log}.2`);
  writeFileSync(`${log}.1`, lines(3));
  writeFileSync(log, lines(4));
  const { numbers } = await hosted().start(reading(`file.uri='${log}'`), first.app.connections.positions());
  await eventually(() => expect(numbers()).toEqual([2, 3, 4]));
});

test("a folder's files are moved away only once they are committed", async () => {
  const at = folder();
  mkdirSync(at('in'));
  writeFileSync(at('in', 'a.csv'), 'Count\n1\n2');
  writeFileSync(at('in', 'notes.txt'), 'no data');
  const options = `dir.uri='${at('in')}', file.name.pattern='.*csv', tailing='false', action.after.process='MOVE', move.after.process='${at('done')}'`;
  const { app, numbers } = await hosted().start(reading(options, ", header.present='true'"));
  await eventually(() => expect(numbers()).toEqual([1, 2]));
  const positions = app.connections.positions();
  writeFileSync(at('in', 'b.csv'), 'Count\n3\n');
  await eventually(() => expect(numbers()).toEqual([1, 2, 3]));
  await app.connections.commit(positions);
  expect([readdirSync(at('in')), readdirSync(at('done'))]).toEqual([['b.csv', 'notes.txt'], ['a.csv']]);
});

test.each([
  ['a byte order mark and CRLF', '\ufeff1\r\n\r\n2\r\n', [1, 2], []],
  ['bare returns', '1\r2', [1, 2], []],
  ['a bad byte', Buffer.from('1\n\xe9\n2\n', 'latin1'), [1, 2], [/not UTF-8/]],
  ['UTF-16', Buffer.from('\ufeff1\n2\n', 'utf16le'), [], [/UTF-16/]],
  ['gzip', gzipSync('1\n2\n'), [], [/compressed/]],
  ['an endless line', `1\n${'x'.repeat(9 * 2 ** 20)}\n2\n`, [1, 2], [/line 2 is longer/]],
  ['many pieces', lines(...upTo(60_000)), upTo(60_000), []],
])('a file with %s', async (_, content, expected, faults) => {
  const file = folder()('in.csv');
  writeFileSync(file, content);
  const { app, numbers, errors } = await running(reading(`file.uri='${file}', tailing='false'`));
  await app.sourcesEnded();
  expect(numbers()).toEqual(expected);
  expect(errors.map(({ message }) => message)).toEqual(faults.map((fault) => expect.stringMatching(fault)));
});

test('a whole file is one message, with its name', async () => {
  const file = folder()('in.json');
  writeFileSync(file, '[{"n": 1},\n {"n": 2}]');
  const { app, events } = await running(`@source(type='file', file.uri='${file}', mode='text.full',
    @map(type='json', @attributes('n', 'trp:file.name'))) define stream S (n int, name string);`);
  await app.sourcesEnded();
  expect(events).toEqual([1, 2].map((n) => ({ n, name: 'in.json' })));
});

test('the sink appends after a line with no end, rotates, and heads each file', async () => {
  const at = folder();
  writeFileSync(at('out.csv'), 'n\n9');
  const { app, send } = await running(
    `@sink(type='file', file.uri='${at('out.csv')}', rotate.size='6', @map(type='csv', header='true')) define stream S (n int);`,
  );
  send(1, 2, 3, 4);
  await app.stop();
  const contents = readdirSync(at())
    .sort()
    .map((name) => readFileSync(at(name), 'utf8'));
  expect(contents).toEqual(['n\n4\n', 'n\n9\n1\n', 'n\n2\n3\n']);
});

test('the sink sets aside a line that a kill has cut short', async () => {
  const at = folder();
  const whole = '12345678\n'.repeat(455);
  writeFileSync(at('out.csv'), `${whole}1`);
  const { app, send } = await running(
    `@sink(type='file', file.uri='${at('out.csv')}', @map(type='csv')) define stream S (n int);`,
  );
  send(123);
  await app.stop();
  expect(['out.csv', '.out.csv.torn'].map((name) => readFileSync(at(name), 'utf8'))).toEqual([`${whole}123\n`, '1\n']);
});

test("an event's text names a file, but never another folder", async () => {
  const at = folder();
  const { app, send, errors } = await running(
    `@sink(type='file', file.uri='${at('out')}/{{k}}') define stream S (k string);`,
  );
  send({ k: 'a' }, { k: '../b' }, { k: '..' }, { k: null });
  await app.stop();
  expect([readdirSync(at()), readdirSync(at('out'))]).toEqual([['out'], ['%2E.', '%2E.%2Fb', 'a']]);
  expect(errors).toMatchObject([{ input: { k: null } }]);
});

test('under run, an app and a pipeline go from file to file', async () => {
  const files = project({
    'in.jsonl': '{"n":1,"more":{"x":1.5}}\nnot json\n',
    'a.siddhi': `@source(type='file', file.uri='in.jsonl', tailing='false')
      @sink(type='file', file.uri='a.xml', @map(type='xml')) define stream S (n int);`,
    'p.yaml': `stages:
  - source: { type: file, options: { file.uri: in.jsonl, tailing: false } }
  - set: { /m: 2 }
  - sink: { type: file, options: { file.uri: "p{{n}}.jsonl" } }
`,
  });
  for (const result of await Promise.all([files.run('run a.siddhi'), files.run('run p.yaml')]))
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('not json') });
  expect(files.read('a.xml')).toBe('<events><event><n>1</n></event></events>\n');
  expect(files.read('p1.jsonl')).toBe('{"n":1,"more":{"x":1.5},"m":2}\n');
});
