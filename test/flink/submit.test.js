import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { submit } from '../../dist/cli/commands/submit.js';
import { Cluster } from '../../dist/flink/cluster/rest.js';
import { FILTER, project } from '../cli/millrace.js';
import { enterProject } from './batch-cases.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

test('explain --flink gives what the manual shows', async () => {
  const page = readFileSync(new URL('../../docs/flink.md', import.meta.url), 'utf8');
  const [, app, stages] = /```siddhi\n(.*?)```\n\n```text\n(.*?)```/s.exec(page);
  expect(await project({ 'app.siddhi': app }).run('explain app.siddhi --flink')).toEqual({
    code: 0,
    stdout: stages,
    stderr: '',
  });
});

test.each([
  [{ local: false }, 'either --flink URL, or --local'],
  [{ parallelism: '20' }, 'Add --shards 40'],
  [{ input: [] }, 'there is nothing to read. Add --input'],
  [{ input: ['-'] }, 'a cluster cannot read standard input'],
  [{ input: ['other.csv'] }, 'other.csv'],
  [{ output: ['in.csv'] }, 'Flink writes a folder of files, but in.csv is a file'],
  [{ output: ['old'] }, 'old is not empty'],
  [{ output: ['out'], errors: 'out' }, 'is named twice'],
  [{ flinkOption: ['execution.checkpointing.mode=AT_LEAST_ONCE'] }, 'on which exact results depend'],
])('submit with %j is refused before anything starts', async (flags, message) => {
  const { path } = await enterProject({ ...FILTER, 'other.csv': 'a,b\n1,2\n', 'old/part': '' });
  // Its scratch folder is removed only when the process exits.
  vi.stubEnv('TMPDIR', path('.'));
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(submit('app.siddhi', { local: true, input: ['in.csv'], ...flags })).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});

test('all connectors that have no counterpart are refused together', async () => {
  const { run } = project({
    'app.siddhi': `@source(type='inMemory', topic='a') define stream A (n int);
      @source(type='file', file.uri='log.jsonl') define stream B (n int);
      @sink(type='log') define stream Out (n int);
      @OnError(action='STREAM') @sink(type='file', file.uri='kept', on.error='STREAM') define stream Kept (n int);
      from A insert into Out;`,
  });
  const { code, stderr } = await run('submit app.siddhi --local');
  expect(code).toBe(2);
  expect(stderr).toMatch(
    /siddhi:1:.*inMemory source.*siddhi:2:.*follows its file.*siddhi:3:.*log sink.*--output Out=.*on.error='STREAM'/s,
  );
});

test.each(['run', 'submit --local'])('%s refuses --time COLUMN for Kafka, and names what to use', async (command) => {
  const { run } = project({
    'app.siddhi': `@source(type='kafka', bootstrap.servers='127.0.0.1:1', topic.list='in', group.id='g')
      define stream In (ts long); from In insert into Out;`,
  });
  expect(await run(`${command} app.siddhi --time ts`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/In has a source, which follows the wall clock.*externalTime/),
  });
});

test('a password may hold a percent sign, and is not shown', () => {
  expect(new Cluster('http://me:100%sure@127.0.0.1:8081').url).toBe('http://127.0.0.1:8081');
});

test('it says what is missing of Java and Flink, and how to get it', () => {
  const { path } = project({ ...FILTER, 'jdk/bin/java': '', 'jdk/bin/javac': '', 'old/lib/flink-dist-1.20.1.jar': '' });
  const failure = (env) =>
    spawnSync(process.execPath, [MAIN, 'submit', 'app.siddhi', '--local', '-i', 'in.csv'], {
      cwd: path('.'),
      env: { PATH: path('.'), ...env },
      encoding: 'utf8',
    }).stderr;
  expect(failure({})).toMatch(/^error: .* needs Java 11 or later, but there is no "java" on the PATH. Install a JDK/);
  expect(failure({ JAVA_HOME: 'jdk' })).toMatch(/needs Flink's libraries.*FLINK_HOME.*pip install/);
  expect(failure({ JAVA_HOME: 'jdk', FLINK_HOME: 'old' })).toContain('holds Flink 1.20.1, but Millrace needs 2.2');
});
