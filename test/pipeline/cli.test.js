import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { jsonLines, millrace, project } from '../cli/millrace.js';
import { exportOf } from './support.js';

const yamlOf = (...stages) => `stages:\n${stages.map((stage) => `  - ${stage}\n`).join('')}`;

test('examples/private-addresses gives the same requests in all three languages', async () => {
  const folder = fileURLToPath(new URL('../../examples/private-addresses', import.meta.url));
  const commands = [...readFileSync(`${folder}/README.md`, 'utf8').matchAll(/^npx millrace (.*)$/gm)];
  const results = await Promise.all(commands.map(([, line]) => millrace(folder, line)));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(new Set(results.map(({ stdout }) => stdout)).size).toBe(1);
  const addresses = jsonLines(results[0].stdout).map(({ clientip }) => clientip);
  expect(addresses).toEqual(['203.0.113.7', '198.51.100.23', 'crawler.example.net', '2001:db8::17']);
  expect(results[0].stderr).toBe('8 records read; 4 records dropped in stage drop\n');
});

test("a folder's files go to a file for each key, and no key leads out of the folder", async () => {
  const files = project({
    'in/1.csv': 'k;zip\na;00420\n../x;1\nb;2;3\n',
    'in/2.csv': 'zip,k\n7e2,a\n',
    'in/notes.txt': 'no data',
    'p.yaml': yamlOf(
      'read: { path: in, pattern: "*.csv" }',
      `set: { /file: "\${record:attribute('filename')}" }`,
      "write: ${OUT}/${record:value('/k')}.csv",
    ),
  });
  expect((await files.run('run p.yaml --set OUT=out --errors errors.jsonl')).code).toBe(1);
  expect(readdirSync(files.path('out'))).toEqual(['a.csv']);
  expect(files.read('out/a.csv')).toBe('k,zip,file\na,00420,1.csv\na,7e2,2.csv\n');
  expect(jsonLines(files.read('errors.jsonl'))).toMatchObject([
    { line: 3, stage: 'write', message: expect.stringContaining('outside'), input: { k: '../x' } },
    { line: 4, stage: 'read', input: 'b;2;3' },
  ]);
});

test('a field that is no column is an error record, not a loss', async () => {
  const { code, stdout, stderr } = await project({ 'p.yaml': yamlOf('set: {}') }).run(
    'run p.yaml -f csv',
    '{"a":1}\n{"a":2,"b":3}\n{}\n',
  );
  expect({ code, stdout }).toEqual({ code: 1, stdout: 'a\n1\n\\N\n' });
  expect(stderr).toMatch(/standard input:2: the field .b. is not a column/);
});

test('--input and --output replace the ends; a stop or an overlap keeps the old file', async () => {
  const files = project({
    'p.yaml': yamlOf('read: absent.csv', '{ required: /a, onError: stop, set: {} }', 'write: other.csv'),
    'good.xml': '<r><o><a>1</a></o></r>',
    'bad.jsonl': '{"a":2}\n{}\n',
  });
  expect((await files.run('run p.yaml -i good.xml -o out.jsonl')).code).toBe(0);
  const [stopped, overlapping] = await Promise.all([
    files.run('run p.yaml -i bad.jsonl -o out.jsonl'),
    files.run('run p.yaml -i out.jsonl -o out.jsonl'),
  ]);
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringMatching(/bad.jsonl:2: .*stopped/s) });
  expect(overlapping).toMatchObject({ code: 2, stderr: expect.stringContaining('also an input') });
  expect(files.read('out.jsonl')).toBe('{"a":"1"}\n');
  expect(files.list()).toEqual(['bad.jsonl', 'good.xml', 'out.jsonl', 'p.yaml']);
});

test('sources and sinks are the ends of a pipeline too', async () => {
  const files = project({
    'functions/ends.ts': `import { sink, source } from 'millrace/sdk';
      export const three = source({ name: 'three', run({ emit }) { for (const n of [1, 2, 3]) emit({ n }); } });
      export const picky = sink({ name: 'picky', async write({ log }, { n }) { if (n === 2) throw new Error('not two'); log.info('got ' + n); } });`,
    'p.yaml': yamlOf('source: three', 'sink: picky', '{ from: source, write: out.csv }'),
  });
  const [ran, previewed] = await Promise.all([files.run('run p.yaml'), files.run('preview p.yaml -n 1')]);
  expect(ran).toMatchObject({ code: 1, stderr: expect.stringMatching(/got 1.*not two.*stage sink.*got 3/s) });
  expect(files.read('out.csv')).toBe('n\n1\n2\n3\n');
  expect(previewed).toMatchObject({ code: 0, stderr: '', stdout: expect.stringContaining('source: 1 in, 1 out') });
});

test('check, explain and preview write nothing', async () => {
  const files = project({
    'functions/my.ts':
      "export function first(text: string): string { if (!text) throw new Error('no text'); return text[0]; }",
    'p.yaml': yamlOf(
      `data: '{"a":"xy","b":1,"c":2}'`,
      `set: { /a: "\${my:first(record:value('/a'))}", /d: 1.5 }`,
      'remove: /b',
      'write: out/o.csv',
    ),
  });
  const [checked, explained, previewed] = await Promise.all(
    ['check', 'explain', 'preview'].map((verb) => files.run(`${verb} p.yaml`)),
  );
  expect(checked).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/p.yaml:3:19 warning.*my:first throws on an empty record: no text/),
  });
  expect(explained.stdout).toContain('remove\n  → write\nwrite out/o.csv');
  expect(previewed.stdout).toContain('  ~ /a  "xy" → "x"\n    /b  1 LONG\n    /c  2 LONG\n  + /d  1.5 DOUBLE\n');
  expect(previewed.stdout).toContain('  - /b  1 LONG');
  expect(files.list()).toEqual(['functions', 'p.yaml']);
});

test('import writes YAML that runs, and replaces no file', async () => {
  const settings = {
    expressionProcessorConfigs: [{ fieldToSet: '/t', expression: '${time:millisecondsToDateTime(N)}' }],
  };
  const files = project({
    'e.json': exportOf([['ExpressionDProcessor', settings]], { constants: [{ key: 'N', value: '5' }] }),
  });
  expect((await files.run('import e.json -o e.yaml')).code).toBe(0);
  const [again, ran] = await Promise.all([files.run('import e.json -o e.yaml'), files.run('run e.yaml --set N=7')]);
  expect([again.code, ran.code]).toEqual([2, 0]);
  expect(readdirSync(files.path('out')).map((name) => files.read(`out/${name}`))).toEqual(['{"t":7}\n']);
});

test.each(['mask: /card', 'hash: { fields: /card }'])('%s keeps a failed record out of the log', async (stage) => {
  const input = 'card,n\n4111-1111,x\n';
  const { run, read } = project({ 'p.yaml': `stages:\n  - ${stage}\n  - convert: { /n: long }`, 'in.csv': input });
  const printed = async (...args) => (await run(...args)).stderr.match(/^ {2}input: (.*)/m)[1];
  const withheld = 'not printed, since the pipeline masks or hashes fields';
  expect(await printed('run p.yaml -i in.csv')).toBe(withheld);
  expect(await printed('run p.yaml --errors bad.jsonl', input)).toBe(withheld);
  expect(JSON.parse(read('bad.jsonl')).input).toEqual({ card: '4111-1111', n: 'x' });
  // Nothing else would be left of a record from a pipe.
  expect(await printed('run p.yaml', input)).toBe('{"card":"4111-1111","n":"x"}');
});
