import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import { displayPath } from '../../catalog/paths.js';
import { STDERR } from '../../pipeline/files/descriptors.js';
import type { LogLevel } from '../../sdk/index.js';
import { isLoopback } from '../../server/http/guard.js';
import { type Server, type ServerOptions, startServer } from '../../server/server.js';
import { CommandError, reasonOf } from '../exit.js';
import { duration, size, wholeNumber } from '../flags.js';
import { Stopper } from '../run/stopper.js';
import { printMessage } from '../terminal/messages.js';

type Measure = (flag: string, text: string) => number;

interface ServeFlags extends Partial<Record<LimitFlag, string>> {
  readonly data: string;
  readonly port: string;
  readonly host: string;
  readonly logLevel: LogLevel;
  readonly functions?: readonly string[];
  readonly allowHost?: readonly string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly projectSql?: boolean;
  readonly plainHttp?: boolean;
}

const SERVER_LIMITS = {
  maxBody: ['events', size],
  maxConnections: ['connections', wholeNumber],
  readerTimeout: ['readerTime', timeLimit],
  sqlQueries: ['queries', wholeNumber],
  sqlMemory: ['queryMemory', size],
  sqlTimeout: ['queryTime', timeLimit],
} as const satisfies Record<string, [keyof ServerOptions['limits'], Measure]>;

const APP_LIMITS = {
  appMemory: ['memory', size],
  appTimeout: ['stall', timeLimit],
  appErrors: ['errorBytes', size],
  checkpointInterval: ['checkpointInterval', timeLimit],
} as const satisfies Record<string, [keyof ServerOptions['appLimits'], Measure]>;

type LimitFlag = keyof typeof SERVER_LIMITS | keyof typeof APP_LIMITS;

export async function serve(flags: ServeFlags): Promise<void> {
  const options: ServerOptions = {
    data: flags.data,
    project: process.cwd(),
    functions: flags.functions,
    projectSql: flags.projectSql ?? false,
    host: flags.host,
    port: wholeNumber('--port', flags.port, 0, 65535),
    tls: tlsOf(flags),
    allowHosts: flags.allowHost ?? [],
    logLevel: flags.logLevel,
    limits: limitsOf(flags, SERVER_LIMITS),
    appLimits: limitsOf(flags, APP_LIMITS),
  };
  // Bodies count against the limit of a heap that is small here, so V8 would collect all of it after every few megabytes.
  // A higher figure saves little more time, and lets the memory drift up for minutes.
  setFlagsFromString('--heap-growing-percent=150');
  const stopper = new Stopper();
  stopper.catchSignals();
  const server = await startServer(options);
  if (isatty(STDERR)) greet(server);
  await stopper.stopped;
  server.log('info', 'Stopping');
  await server.stop();
  server.log('info', 'Stopped');
}

/** For a person at a terminal. It names the token's file, since a terminal may be recorded. */
function greet({ url, folder, tokens }: Server): void {
  const token = tokens.areStored ? `in ${displayPath(folder.tokens)}/deploy` : 'MILLRACE_TOKEN';
  printMessage(`\n  Studio and the API are at ${url}, and the token is ${token}.`);
  printMessage('  Deploy from another terminal with "millrace deploy FILE". Ctrl-C stops the server.\n');
}

function tlsOf({ tlsCert, tlsKey, host, plainHttp }: ServeFlags): ServerOptions['tls'] {
  if (tlsCert !== undefined && tlsKey !== undefined) return { cert: readPem(tlsCert), key: readPem(tlsKey) };
  if (tlsCert !== undefined || tlsKey !== undefined) throw new CommandError('--tls-cert and --tls-key go together');
  if (isLoopback(host) || plainHttp) return undefined;
  throw new CommandError(
    `on ${host}, tokens would cross the network unencrypted. Add --tls-cert and --tls-key, or --plain-http behind a proxy that has TLS`,
  );
}

function readPem(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new CommandError(`cannot read ${file}: ${reasonOf(error)}`);
  }
}

function limitsOf(
  flags: ServeFlags,
  table: Readonly<Record<string, readonly [string, Measure]>>,
): Record<string, number> {
  const entries = Object.entries(table).flatMap(([key, [limit, measure]]) => {
    const text = flags[key as LimitFlag];
    return text === undefined ? [] : [[limit, measure(`--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`, text)]];
  });
  return Object.fromEntries(entries);
}

/** Node's timers reach no further than 24 days. */
function timeLimit(flag: string, text: string): number {
  const time = duration(flag, text);
  if (time < 1 || time > 24 * 86_400_000) throw new CommandError(`${flag} takes from 1ms to 24d, not "${text}"`);
  return time;
}
