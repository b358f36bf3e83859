import { printable } from '../../catalog/marked-line.js';
import { guessOrList } from '../../catalog/suggest.js';
import { Cluster, hasEnded, type JobSummary } from '../../flink/cluster/rest.js';
import { locationOf } from '../../flink/locations.js';
import { counted } from '../../sdk/counted.js';
import { CommandError } from '../exit.js';
import { printMessage } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';

interface ClusterFlags {
  readonly flink: string;
}

export async function status(
  wanted: string | undefined,
  flags: ClusterFlags & { readonly json?: boolean },
): Promise<void> {
  const cluster = new Cluster(flags.flink);
  const print = (value: unknown, lines: readonly string[]): void =>
    printResult(flags.json ? `${JSON.stringify(value)}\n` : printable(lines.map((line) => `${line}\n`).join('')));
  if (wanted === undefined) {
    const jobs = (await cluster.jobs()).map(summaryOf);
    if (jobs.length === 0 && !flags.json) printMessage('The cluster has no jobs');
    return print(jobs, jobs.map(headingOf));
  }
  const { jid } = await findJob(cluster, wanted);
  const [job, checkpoints, failures, errorRecords] = await Promise.all([
    cluster.job(jid),
    cluster.checkpoints(jid),
    cluster.failures(jid),
    cluster.errorRecords(jid),
  ]);
  const report = {
    ...summaryOf(job),
    tasks: job.vertices.map(({ name, parallelism, status: state }) => ({ name, parallelism, state })),
    checkpoints: checkpoints?.counts.completed ?? 0,
    lastCheckpoint: checkpoints?.latest.completed?.external_path ?? null,
    errorRecords,
    failures: failures.map(({ time, reason }) => ({ time: new Date(time).toISOString(), reason })),
  };
  const [failure] = report.failures;
  print(report, [
    headingOf(report),
    ...report.tasks.map(({ name, parallelism, state }) => `  ${name}: ${counted(parallelism, 'task')}, ${state}`),
    counted(report.checkpoints, 'checkpoint') + (report.lastCheckpoint ? `, the last at ${report.lastCheckpoint}` : ''),
    counted(errorRecords, 'error record'),
    ...(failure ? [`last failure, at ${failure.time}: ${failure.reason}`] : []),
  ]);
}

export async function stop(wanted: string, flags: ClusterFlags & { readonly savepoints?: string }): Promise<void> {
  const cluster = new Cluster(flags.flink);
  const { jid } = await runningJob(cluster, wanted);
  if (flags.savepoints === undefined) {
    const settings = await cluster.settings();
    if (!settings.has('execution.checkpointing.savepoint-dir') && !settings.has('state.savepoints.dir'))
      throw new CommandError('the cluster has no folder for savepoints. Add --savepoints FOLDER');
  }
  printResult(`${await cluster.stop(jid, flags.savepoints && locationOf(flags.savepoints))}\n`);
}

export async function cancel(wanted: string, flags: ClusterFlags): Promise<void> {
  const cluster = new Cluster(flags.flink);
  const { jid, name } = await runningJob(cluster, wanted);
  await cluster.cancel(jid);
  printMessage(`Cancelled ${name}`);
}

function summaryOf({ jid, name, state, 'start-time': start }: JobSummary) {
  return { id: jid, name, state, started: new Date(start).toISOString() };
}

function headingOf({ id, name, state, started }: ReturnType<typeof summaryOf>): string {
  return `${id}  ${state.padEnd(10)}  ${started}  ${name}`;
}

/** A name stands for the one job of that name that is running, or else for the latest. */
async function findJob(cluster: Cluster, wanted: string): Promise<JobSummary> {
  const jobs = await cluster.jobs();
  const found = jobs.filter(({ jid, name }) => jid === wanted || name === wanted);
  const running = found.filter((job) => !hasEnded(job));
  if (running.length > 1)
    throw new CommandError(`several jobs are named ${wanted}. Give an id: ${running.map(({ jid }) => jid).join(', ')}`);
  const [job] = [...running, ...found];
  if (job) return job;
  const names = [...new Set(jobs.map(({ name }) => name))];
  throw new CommandError(
    `the cluster has no job "${wanted}"${names.length > 0 ? `. ${guessOrList(wanted, names, 'It has')}` : ''}`,
  );
}

async function runningJob(cluster: Cluster, wanted: string): Promise<JobSummary> {
  const job = await findJob(cluster, wanted);
  if (hasEnded(job)) throw new CommandError(`${job.name} has ended already: it is ${job.state}`);
  return job;
}
