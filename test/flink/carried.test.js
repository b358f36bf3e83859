import { expect, test } from 'vitest';
import { appJob } from '../../dist/cli/flink/app-job.js';
import { pipelineJob } from '../../dist/cli/flink/pipeline-job.js';
import { projectFiles } from '../../dist/flink/pack/project.js';
import { enterProject } from './batch-cases.js';

const FILES = { '.env': 'KEY=1', 'in.csv': 'n\n1\n', 'old.jsonl': '', 'model-2.bin': '' };

async function carried({ named }) {
  return Object.keys(await projectFiles('.', [], named)).filter((name) => name in FILES);
}

test("an app's jar has no variable or file that only a comment names, and no data", async () => {
  await enterProject({
    ...FILES,
    'app.siddhi': `-- The key, \${SECRET}, is in '.env'.
      define stream In (n int);
      @sink(type='file', file.uri='old.jsonl') define stream Out (model string);
      from In select 'model-\${VERSION}.bin' as model insert into Out;`,
  });
  const flags = { input: ['in.csv'], output: ['Out=out'], set: ['SECRET=hush', 'VERSION=2'] };
  const job = await appJob('app.siddhi', { flags, shards: 1 });
  expect(job.work.variables).toEqual({ VERSION: '2' });
  expect(await carried(job)).toEqual(['model-2.bin']);
});

test("nor has a pipeline's", async () => {
  const stages = '# The key is in .env\nstages:\n- read: in.csv\n- set: { /model: model-2.bin }\n- write: old.jsonl';
  await enterProject({ ...FILES, 'p.yaml': stages });
  expect(await carried(await pipelineJob('p.yaml', { flags: { output: ['out'] }, shards: 1 }))).toEqual([
    'model-2.bin',
  ]);
});
