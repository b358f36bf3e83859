import { unescape as percentDecoded } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../sdk/index.js';
import { FlinkError } from './flink-error.js';

export interface JobSummary {
  readonly jid: string;
  readonly name: string;
  readonly state: string;
  readonly 'start-time': number;
  readonly duration: number;
}

export interface JobDetails extends JobSummary {
  readonly vertices: readonly { readonly name: string; readonly parallelism: number; readonly status: string }[];
}

export interface Overview {
  readonly taskmanagers: number;
  readonly 'slots-total': number;
  readonly 'slots-available': number;
  readonly 'flink-version': string;
}

export interface Checkpoints {
  readonly counts: { readonly completed: number; readonly failed: number; readonly restored: number };
  readonly latest: { readonly completed: { readonly id: number; readonly external_path: string } | null };
}

export interface Failure {
  readonly time: number;
  readonly reason: string;
}

export const POLL_INTERVAL = 250;
/** In milliseconds. An upload has no limit. */
const LONGEST_WAIT = 120_000;

/** Refusals that Flink words in its own operators and flags. */
const PLAINER: readonly (readonly [sign: string, message: string])[] = [
  [
    'Cannot map checkpoint/savepoint state',
    'the savepoint has state for a part that this job lacks. Resume with the same inputs, stages, outputs and --errors',
  ],
  [
    'Max parallelism mismatch',
    'the savepoint has another number of shards for a stage or an output. Resume with the same --shards and --parallel-output',
  ],
];

export function hasEnded({ state }: JobSummary): boolean {
  return ['FINISHED', 'FAILED', 'CANCELED'].includes(state);
}

/** A cluster, by Flink's REST API. */
export class Cluster {
  /** With no user and password, so that messages can show it. */
  readonly url: string;
  private readonly headers: Record<string, string> = {};

  constructor(address: string) {
    const written = /^\w+:\/\//.test(address) ? address : `http://${address}`;
    const url = URL.canParse(written) ? new URL(written) : undefined;
    if (!url || !/^https?:$/.test(url.protocol))
      throw new FlinkError("--flink takes the address of Flink's REST API, such as http://localhost:8081");
    const login = percentDecoded(`${url.username}:${url.password}`);
    if (login !== ':') this.headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
    this.url = url.origin + url.pathname.replace(/\/+$/, '');
  }

  overview(): Promise<Overview> {
    return this.call('GET', '/overview');
  }

  async settings(): Promise<Map<string, string>> {
    const settings = await this.call<{ key: string; value: string }[]>('GET', '/jobmanager/config');
    return new Map(settings.map(({ key, value }) => [key, value]));
  }

  /** Gives the job's id. The cluster keeps a copy of the jar for as long as the job needs it. */
  async run(jar: Uint8Array, savepoint: string | undefined): Promise<string> {
    const form = new FormData();
    form.set('jarfile', new Blob([jar], { type: 'application/x-java-archive' }), 'millrace.jar');
    const { filename } = await this.call<{ filename: string }>('POST', '/jars/upload', form);
    const uploaded = `/jars/${encodeURIComponent(filename.split(/[/\\]/).at(-1) ?? '')}`;
    try {
      const request = { entryClass: 'millrace.Job', savepointPath: savepoint };
      return (await this.call<{ jobid: string }>('POST', `${uploaded}/run`, request)).jobid;
    } finally {
      await this.call('DELETE', uploaded).catch(() => {});
    }
  }

  /** The newest first. */
  async jobs(): Promise<JobSummary[]> {
    const { jobs } = await this.call<{ jobs: JobSummary[] }>('GET', '/jobs/overview');
    return jobs.sort((a, b) => b['start-time'] - a['start-time']);
  }

  job(id: string): Promise<JobDetails> {
    return this.call('GET', `/jobs/${id}`);
  }

  /** A job that failed before it ran has none. */
  checkpoints(id: string): Promise<Checkpoints | undefined> {
    return this.call<Checkpoints>('GET', `/jobs/${id}/checkpoints`).catch(() => undefined);
  }

  /** The newest first. */
  async failures(id: string): Promise<Failure[]> {
    type History = { exceptionHistory: { entries: { timestamp: number; stacktrace: string }[] } };
    const { exceptionHistory } = await this.call<History>('GET', `/jobs/${id}/exceptions`);
    return exceptionHistory.entries.map(({ timestamp, stacktrace }) => ({
      time: timestamp,
      reason: causeIn(stacktrace),
    }));
  }

  /** A running job's count is as old as its task manager's last heartbeat. */
  async errorRecords(id: string): Promise<number> {
    type Accumulators = { 'user-task-accumulators': { name: string; value: string }[] };
    const accumulators = (await this.call<Accumulators>('GET', `/jobs/${id}/accumulators`))['user-task-accumulators'];
    return Number(accumulators.find(({ name }) => name === 'error records')?.value ?? 0);
  }

  async cancel(id: string): Promise<void> {
    await this.call('PATCH', `/jobs/${id}?mode=cancel`);
    while (!hasEnded(await this.job(id))) await sleep(POLL_INTERVAL);
  }

  /** Gives the savepoint's path. Nothing is flushed, so the job can go on from there. */
  async stop(id: string, folder: string | undefined): Promise<string> {
    type Progress = { operation?: { location?: string; 'failure-cause'?: { 'stack-trace': string } } | null };
    const request = { targetDirectory: folder, drain: false };
    const trigger = (await this.call<{ 'request-id': string }>('POST', `/jobs/${id}/stop`, request))['request-id'];
    for (;;) {
      const { operation } = await this.call<Progress>('GET', `/jobs/${id}/savepoints/${trigger}`);
      if (operation?.location) return operation.location;
      if (operation?.['failure-cause'])
        throw new FlinkError(`no savepoint was taken: ${causeIn(operation['failure-cause']['stack-trace'])}`);
      await sleep(POLL_INTERVAL);
    }
  }

  private async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const isUpload = body instanceof FormData;
    const response = await fetch(this.url + path, {
      method,
      headers: { ...this.headers, ...(!isUpload && { 'content-type': 'application/json' }) },
      body: isUpload ? body : JSON.stringify(body),
      signal: isUpload ? null : AbortSignal.timeout(LONGEST_WAIT),
    }).catch((error) => {
      throw new FlinkError(
        `cannot reach Flink at ${this.url}: ${error.cause?.code ?? messageOf(error.cause ?? error)}`,
      );
    });
    const answer = (await response.json().catch(() => undefined)) as { errors?: string[] } | undefined;
    if (response.ok && answer) return answer as Answer;
    if (!answer?.errors) throw new FlinkError(`${this.url} does not answer as Flink does (HTTP ${response.status})`);
    if (isUpload && response.status === 404)
      throw new FlinkError(
        `Flink at ${this.url} takes no jobs. It must be a session cluster, with web.submit.enable on`,
      );
    const cause = causeIn(answer.errors.join('\n'));
    throw new FlinkError(PLAINER.find(([sign]) => cause.includes(sign))?.[1] ?? `Flink refused: ${cause}`);
  }
}

/** From a Java stack trace: our own message if there is one, and otherwise that of the first cause. */
function causeIn(trace: string): string {
  const causes = trace.split(/^Caused by: /m).map((cause) => cause.split(/\n\t(?:at |\.\.\. )/, 1)[0]?.trim() ?? '');
  const own = causes.map((cause) => /millrace\.JobFault: (.*)/s.exec(cause)?.[1]).findLast(Boolean);
  if (trace.includes('OutOfMemoryError: Java heap space'))
    return "Flink ran out of heap. Raise its task managers' taskmanager.memory.process.size, or --parallelism";
  return own ?? (causes.at(-1) ?? '').replace(/^(?:[\w$]+\.)+\w*(?:Exception|Throwable): /, '');
}
