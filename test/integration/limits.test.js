// Input far past each limit is refused with its reason, in a process with little memory and processor time.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, it, onTestFinished } from 'vitest';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
/** Seconds of processor time, and kilobytes of data. */
const CAPPED = 'ulimit -t 10 && ulimit -d 1000000 && exec "$@"';

const FILES = {
  'app.siddhi': 'define stream S (a object); from S insert into Out;',
  'flow.yaml': 'stages:\n  - set: { /seen: true }\n',
};
const COMMANDS = {
  run: (file) => ['run', 'app.siddhi', '--input', file],
  pipe: () => ['run', 'app.siddhi'],
  pipeline: (file) => ['run', 'flow.yaml', '--input', file],
  sql: (file) => ['sql', `SELECT * FROM '${file}'`],
  add: (file) => ['sql', `ADD ARCHIVE '${file}'`],
  check: (file) => ['check', file],
  load: () => ['check', 'app.siddhi'],
};

function capped(command, file, contents) {
  const cwd = mkdtempSync(join(tmpdir(), 'millrace-limits-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries({ ...FILES, [file]: contents })) writeFileSync(join(cwd, name), text);
  const node = [process.execPath, '--max-old-space-size=256', MAIN, ...COMMANDS[command](file)];
  const input = command === 'pipe' ? contents : undefined;
  return spawnSync('sh', ['-c', CAPPED, 'sh', ...node], { cwd, input, encoding: 'utf8', maxBuffer: 2 ** 24 });
}

const list = (count, item, separator = ',') => Array.from({ length: count }, (_, index) => item(index)).join(separator);
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const names = (count) => list(count, (index) => `column_number_${index}`);
const laughs = list(12, (n) => `a${n}: &a${n} [${list(10, () => (n > 0 ? `*a${n - 1}` : 'x'))}]`, '\n');

/** Four gigabytes in a few megabytes: gzip files that follow one another are one file. */
const bomb = (start) => Buffer.concat([gzipSync(start), ...Array(4096).fill(gzipSync(Buffer.alloc(2 ** 20, 'x')))]);

function zipThatClaims(size) {
  const zip = Buffer.from(zipSync({ a: new Uint8Array(1000) }, { level: 0 }));
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

it.each([
  ['run', 'endless.csv.gz', () => bomb('a\n'), 'endless.csv.gz:2: the record that starts here is longer than'],
  ['sql', 'endless.json.gz', () => bomb('[{"a":"'), 'no record ends in its first 8388608 bytes'],
  ['pipeline', 'header.csv.gz', () => bomb('a,'), 'its first line is longer than 1048576 characters'],
  ['pipe', 'huge.parquet.gz', () => bomb('PAR1\x15'), 'at most 256 MB of this format can be piped'],
  ['run', 'deep.jsonl', () => `{"a":${nested(100_000)}}\n`, 'deep.jsonl:1: the JSON nests more than 500 deep'],
  ['sql', 'deep.jsonl', () => `{"a":${nested(100_000)}}\n`, 'deep.jsonl:1: the JSON nests more than 500 deep'],
  ['run', 'deep.xml', () => '<a>'.repeat(100_000), 'elements nest more than 248 deep'],
  ['sql', 'wide.csv', () => `${names(40_000)}\n`, 'it has 40000 columns, and at most 10000 are read'],
  ['sql', 'wide.jsonl', () => `{${list(40_000, (n) => `"c${n}":1`)}}\n`, 'it has 40000 columns'],
  ['add', 'huge.tar.gz', () => bomb('a'), 'it unpacks to more than 256 MB'],
  ['add', 'huge.zip', () => zipThatClaims(2 ** 31), 'it unpacks to more than 256 MB'],
  ['check', 'data.json', () => `[${list(200_000, (n) => `{"n":${n}}`)}]`, 'more than 1048576 characters'],
  ['run', 'digits.jsonl', () => `{"a":${'7'.repeat(4_000_000)}}\n`, 'a number has more than 10000 digits'],
  ['check', 'many.siddhi', () => 'from S insert into Out;'.repeat(50_000), 'The app has 50000 statements'],
  ['check', 'many.ssql', () => 'SELECT * FROM S INTO Out;'.repeat(6000), 'The app has 6000 statements'],
  ['check', 'deep.yaml', () => `stages: ${nested(5000)}`, /nests (too|more than 50) deep/],
  ['check', 'laughs.yaml', () => laughs, 'more than 200000 values'],
  ['check', 'keys.yaml', () => `${list(40_000, (n) => `k${n}: 1`, '\n')}\nk7: 2`, /:40001:1 .*keys must be unique/],
  ['load', 'millrace.yaml', () => laughs, 'repeat an anchor more than 100 times'],
])('%s refuses %s', (command, file, contents, reason) => {
  const { status, stderr } = capped(command, file, contents());
  expect(stderr).toMatch(reason);
  expect([1, 2]).toContain(status);
});

it('a pipeline keeps all columns of a header that takes several reads', () => {
  const { stdout } = capped('pipeline', 'wide.csv', `${names(10_000)}\n${list(10_000, String)}\n`);
  expect(JSON.parse(stdout)).toMatchObject({ column_number_0: '0', column_number_9999: '9999' });
});

it('SQL reads JSON that is as deep as it may be', () => {
  const record = `{"a":${nested(499)}}\n`;
  expect(capped('sql', 'deep.jsonl', record).stdout).toBe(record);
});
