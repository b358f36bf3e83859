import { expect, onTestFinished, test } from 'vitest';
import { appJob } from '../../dist/cli/flink/app-job.js';
import { projectFiles } from '../../dist/flink/pack/project.js';
import { project } from '../cli/millrace.js';
import { cases, comparable, comparableErrors, dice } from './cases.js';
import { simulate, unpack } from './simulation.js';

const FLAGS = { '-i': 'input', '-t': 'time', '--table': 'table' };

function parse(commandLine) {
  const flags = { output: ['Out=out'], input: [], time: [], table: [] };
  for (const [, flag, value] of commandLine.matchAll(/(\S+) (\S+)/g)) {
    if (flag in FLAGS) flags[FLAGS[flag]].push(value);
    else flags[flag.slice(2)] = value;
  }
  return flags;
}

test.each(Object.entries(cases(6000)))(
  '%s gives the rows of a local run, however channels interleave and the job is restored',
  async (name, { files, flags, key }) => {
    const { run, read, path } = project(files);
    const local = run(`run app.siddhi ${flags} -o Out=local.jsonl --errors errors.jsonl`);
    const before = process.cwd();
    onTestFinished(() => process.chdir(before));
    process.chdir(path('.'));
    const { nodes, work, named } = await appJob('app.siddhi', { flags: parse(flags), shards: 5 });
    unpack(await projectFiles('.', [], named), '.');

    const job = JSON.parse(JSON.stringify({ nodes, work: { ...work, round: 1 } }));
    const { output, errors, attempts } = await simulate(job, dice(1 + name.length));
    await local;
    expect(attempts).toBeGreaterThan(1);
    expect(output).not.toBe('');
    expect(comparable(output, key)).toEqual(comparable(read('local.jsonl'), key));
    expect(comparableErrors(errors)).toEqual(comparableErrors(read('errors.jsonl')));
  },
);
