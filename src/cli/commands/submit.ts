import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FlinkError } from '../../flink/cluster/flink-error.js';
import { FLINK_VERSION, findInstallation, isSupported } from '../../flink/cluster/installation.js';
import { LocalCluster } from '../../flink/cluster/local.js';
import { Cluster, hasEnded, POLL_INTERVAL } from '../../flink/cluster/rest.js';
import type { Job } from '../../flink/job.js';
import { locationOf, outputLocation, refuseSharedFolders } from '../../flink/locations.js';
import { jarOf } from '../../flink/pack/jar.js';
import { projectFiles } from '../../flink/pack/project.js';
import { MOST_SHARDS } from '../../flink/rows/outbox.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { counted } from '../../sdk/counted.js';
import { CommandError, EXIT } from '../exit.js';
import { duration, keyValues } from '../flags.js';
import { appJob } from '../flink/app-job.js';
import { Printer } from '../flink/printer.js';
import { kindOf, refuseFlags } from '../flink/subject.js';
import type { Setting, Submission, SubmitFlags } from '../flink/submission.js';
import { Stopper } from '../run/stopper.js';
import { logger, printMessage } from '../terminal/messages.js';

const USUAL_SHARDS = 12;

export async function submit(file: string, flags: SubmitFlags): Promise<void> {
  if (Boolean(flags.local) === (flags.flink !== undefined))
    throw new CommandError('say where to run it: either --flink URL, or --local for a trial on this machine');
  const remote = flags.flink === undefined ? undefined : new Cluster(flags.flink);
  const parallelism = count('--parallelism', flags.parallelism ?? '1');
  const shards = count('--shards', flags.shards ?? String(USUAL_SHARDS));
  if (parallelism > shards)
    throw new CommandError(
      `--parallelism ${parallelism} needs at least as many shards, but there are ${shards}. Add --shards ${2 * parallelism}, which leaves room to grow`,
    );
  const scratch = remote ? undefined : scratchFolder();
  const submission = await layOut(file, { flags, shards, scratch });
  const printedErrors = flags.errors === undefined && scratch ? path.join(scratch, 'errors') : undefined;
  const errors = flags.errors ?? printedErrors;
  const job: Job = {
    name: flags.name ?? submission.name,
    parallelism,
    settings: { ...submission.settings, ...settingsOf(flags) },
    nodes: submission.nodes,
    work: submission.work,
    ...(errors !== undefined && {
      errors: {
        type: 'Files',
        folder: outputLocation('--errors', errors, flags.resume !== undefined),
        suffix: '.jsonl',
      },
    }),
  };
  refuseSharedFolders(job);

  const installation = findInstallation();
  const settings = remote ? await settingsOn(remote, job) : job.settings;
  const stopper = new Stopper();
  const printer = await Printer.open(submission, flags, printedErrors, (error) => stopper.fail(error));
  const files = await projectFiles(process.cwd(), flags.functions ?? [], submission.named);
  const jar = jarOf({ ...job, settings }, files, installation);
  const cluster = remote ?? (await LocalCluster.start(installation, { taskManagers: 1, slots: parallelism }));
  try {
    if (!remote) printMessage(`Flink is running at ${cluster.url}`);
    const id = await cluster.run(jar, flags.resume && locationOf(flags.resume));
    if (remote) writeFully(STDOUT, `${id}\n`);
    stopper.catchSignals();
    if (!remote || flags.wait) process.exitCode = await follow(cluster, id, { flags, printer, stopper });
  } finally {
    if (cluster instanceof LocalCluster) await cluster.close();
  }
}

async function layOut(given: string, setting: Setting): Promise<Submission> {
  const kind = kindOf(given);
  if (kind === 'pipeline') return (await import('../flink/pipeline-job.js')).pipelineJob(given, setting);
  if (kind !== 'app') return (await import('../flink/query-job.js')).queryJob(given, setting);
  refuseFlags(setting.flags, ['type', 'warehouse', 'memory'], 'an app');
  return appJob(given, setting);
}

function count(flag: string, text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_SHARDS) return Number(text);
  throw new CommandError(`${flag} takes a whole number from 1 to ${MOST_SHARDS}, not "${text}"`);
}

function scratchFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'millrace-results-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Without these, rows could be lost, doubled or put out of order. */
const FIXED_SETTINGS = {
  'execution.runtime-mode': 'STREAMING',
  'execution.checkpointing.mode': 'EXACTLY_ONCE',
  'execution.checkpointing.unaligned.enabled': 'false',
  'execution.checkpointing.checkpoints-after-tasks-finish': 'true',
  'pipeline.operator-chaining.enabled': 'true',
};

function settingsOf({ local, checkpointInterval, checkpoints, flinkOption }: SubmitFlags): Job['settings'] {
  const own = keyValues('--flink-option', flinkOption);
  const [fixed] = own.find(([key]) => key in FIXED_SETTINGS) ?? [];
  if (fixed) throw new CommandError(`--flink-option cannot change ${fixed}, on which exact results depend`);
  const interval = duration('--checkpoint-interval', checkpointInterval ?? (local ? '1s' : '10s'));
  return {
    'execution.checkpointing.interval': `${interval}ms`,
    // Without a pause, a job whose checkpoints take longer than the interval would do nothing else.
    'execution.checkpointing.min-pause': `${interval}ms`,
    'pipeline.object-reuse': 'true',
    ...(local && { 'restart-strategy.type': 'fixed-delay', 'restart-strategy.fixed-delay.attempts': '3' }),
    ...(checkpoints !== undefined && { 'execution.checkpointing.dir': locationOf(checkpoints) }),
    ...Object.fromEntries(own),
    ...FIXED_SETTINGS,
  };
}

const RETENTION = 'execution.checkpointing.externalized-checkpoint-retention';

/** Checks that a cluster can run the job, and gives the job's settings there. */
async function settingsOn(cluster: Cluster, { parallelism, settings }: Job): Promise<Job['settings']> {
  const { 'flink-version': version, 'slots-available': slots } = await cluster.overview();
  if (!isSupported(version))
    throw new FlinkError(`${cluster.url} runs Flink ${version}, but Millrace needs ${FLINK_VERSION}`);
  if (slots < parallelism)
    logger.warn(`the cluster has ${counted(slots, 'free slot')}, and the job will wait until it has ${parallelism}`);
  const known = new Map([...(await cluster.settings()), ...Object.entries(settings)]);
  // Flink would delete the checkpoints of a job that fails, and leave nothing to resume from.
  if (known.has('execution.checkpointing.dir') || known.has('state.checkpoints.dir'))
    return { ...settings, [RETENTION]: known.get(RETENTION) ?? 'DELETE_ON_CANCELLATION' };
  logger.warn(
    'the cluster has no folder for checkpoints, so the job will fail if its state passes 5 MB. Add --checkpoints FOLDER',
  );
  return settings;
}

/** Waits for the job's end, and gives the exit code. Ctrl-C ends a local job, and leaves any other running. */
async function follow(
  cluster: Cluster,
  id: string,
  { flags, printer, stopper }: { flags: SubmitFlags; printer: Printer; stopper: Stopper },
): Promise<number> {
  let job = await cluster.job(id);
  for (let told = 0; !hasEnded(job) && !stopper.signal.aborted; job = await cluster.job(id)) {
    const [failure] = await cluster.failures(id);
    if (failure && failure.time > told && !/^FAIL/.test((await cluster.job(id)).state))
      logger.warn(`the job goes back to its last checkpoint: ${failure.reason}`);
    told = failure?.time ?? told;
    await printer.printCommitted();
    await sleep(POLL_INTERVAL);
  }
  await printer.printCommitted();
  printer.end();
  if (stopper.failure) throw stopper.failure.error;
  if (job.state === 'FAILED') throw new FlinkError(`the job failed: ${(await cluster.failures(id))[0]?.reason}`);
  if (job.state === 'CANCELED') throw new FlinkError('the job was cancelled');
  if (!hasEnded(job) && !flags.local)
    printMessage(`The job goes on. End it with: millrace flink cancel ${id} --flink ${cluster.url}`);
  const errors = await cluster.errorRecords(id);
  const where = flags.errors ? `, written to ${flags.errors}` : flags.local ? '' : ", in a task manager's log";
  if (errors > 0) printMessage(counted(errors, 'error record') + where);
  return stopper.signalExitCode ?? (errors > 0 ? EXIT.errors : EXIT.ok);
}
