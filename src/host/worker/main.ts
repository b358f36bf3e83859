// The process that runs one app. Its supervisor calls it through Node's channel.
import { subscribe } from 'node:diagnostics_channel';
import { Worker as Thread } from 'node:worker_threads';
import { userFrames } from '../../catalog/stack.js';
import { type LogLevel, messageOf } from '../../sdk/index.js';
import type { ReplaceReport } from '../api.js';
import type { Call, Calls, Notice, Reply, WorkerSettings } from '../protocol.js';
import { batching } from '../waiting.js';
import { asHostError } from './failure.js';
import { lockFolder } from './lock.js';
import { Pulse } from './pulse.js';
import { Service } from './service.js';
import { announce, check, create, recover, revive, type Started, type Worker } from './startup.js';

type Handlers = {
  [M in keyof Calls]: (...args: Parameters<Calls[M]>) => ReturnType<Calls[M]> | Promise<ReturnType<Calls[M]>>;
};

const REPORT_INTERVAL = 1000;

const settings: WorkerSettings = JSON.parse(process.argv[2] as string);
const pulse = new Pulse();
const post = process.send?.bind(process);
const notify = (message: Notice | Reply[]) => new Promise<void>((resolve) => post?.(message, () => resolve()));
const writer = (level: LogLevel) => (message: string) => void notify({ kind: 'log', level, message: String(message) });
const logger = { debug: writer('debug'), info: writer('info'), warn: writer('warn'), error: writer('error') };
const worker: Worker = { ...settings, pulse, logger, notify };

let endTracing = settings.careful ? pulse.trace() : () => {};
let service: Service;
let starting: Promise<unknown> = Promise.resolve();

/** Starts the app. `beforeRunning` gets it before any time passes. */
function serve(start: () => Promise<Started>, beforeRunning?: (started: Started) => Promise<void>) {
  const figures = (async () => {
    await lockFolder(settings.folder);
    const started = await start();
    service = new Service(worker, started, () => {
      endTracing();
      endTracing = () => {};
    });
    await beforeRunning?.(started);
    await service.run();
    setInterval(() => {
      service.maintain();
      void notify({ kind: 'figures', figures: service.figures() });
    }, REPORT_INTERVAL);
    return service.figures();
  })();
  starting = figures;
  return figures;
}

const handlers: Handlers = {
  check: (deployment) => check(worker, deployment),
  create: (deployment) => serve(() => create(worker, deployment)),
  recover: (culprits) => serve(() => recover(worker, culprits)),
  async revive(deployment, options) {
    let reason = '';
    const start = async () => {
      const { started, requests } = await revive(worker, deployment, options);
      reason = `the old version could not start, so this one took its checkpoint and the ${requests} requests after it`;
      return started;
    };
    const figures = await serve(start, async ({ machine }) => {
      await service.checkpoint();
      announce(worker, machine.version);
    });
    return [figures, { changes: [{ id: 'app', outcome: 'rebuilt', reason }], pause: 0 } satisfies ReplaceReport];
  },
  send: (stream, body, key) => service.requests.send(stream, body, key),
  query: (text) => service.query(text),
  watch: (stream) => service.taps.watch(stream),
  unwatch: (stream) => service.taps.unwatch(stream),
  async replace(deployment, options) {
    const report = await service.replace(deployment, options);
    return [service.figures(), report];
  },
  errors: (after, limit) => service.errors.list(after, limit),
  resend: (ids) => service.errors.resend(ids),
  discard: (ids) => service.errors.discard(ids),
  figures: () => service.figures(),
  checkpoint: () => service.checkpoint(),
  stop: () => service.stop(),
};

const reply = batching<Reply>(process.nextTick, notify);

async function answer({ id, method, args }: Call): Promise<void> {
  try {
    const value = await (handlers[method] as (...args: readonly unknown[]) => unknown)(...args);
    reply({ id, value });
  } catch (error) {
    const { code, message, details } = asHostError(error, 'invalid');
    reply({ id, failure: { code, message, details } });
  }
}

process.on('message', (calls: Call[]) => calls.forEach(answer));

let isFailing = false;
// No event is half processed now. A checkpoint keeps the one that caused this from being replayed, and causing it again.
process.on('uncaughtException', async (error) => {
  if (isFailing) return;
  isFailing = true;
  const [frame] = userFrames(error);
  const deed = `threw outside any event: ${messageOf(error)}${frame ? ` (${frame})` : ''}`;
  await starting.then(() => service.checkpoint()).catch(() => {});
  pulse.die(deed);
});
process.on('exit', (code) => pulse.die(`called process.exit(${code})`));
process.on('disconnect', () => pulse.die('lost its server'));
// A terminal and systemd signal the whole group, but it is for the server to stop its apps in order.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

subscribe('millrace:bridge:waiting', (isWaiting) => {
  pulse.isWaiting = isWaiting === true;
});
setInterval(() => pulse.beat(), Math.min(settings.limits.stall / 4, REPORT_INTERVAL));
new Thread(new URL('./watchdog.js', import.meta.url), { workerData: { settings, shared: pulse.shared }, execArgv: [] });
