import stringWidth from 'string-width';
import { printable } from '../../catalog/marked-line.js';
import { listed } from '../../catalog/suggest.js';
import type { AppInfo, BundleInfo, Meter, Version } from '../../server/api.js';
import { printMessage } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';
import { isBundleName, type NameFlags } from './changes.js';
import { Client } from './client.js';

interface ShowFlags extends NameFlags {
  readonly json?: boolean;
  readonly text?: boolean;
}

type Cell = string | number;

const SOURCES = { upload: 'uploaded', plugins: 'from plugins/', project: "from the server's own project" };

export async function list(flags: ShowFlags): Promise<void> {
  const client = new Client(flags);
  const [apps, bundles] = await Promise.all([client.call('GET /api/apps'), client.call('GET /api/bundles')]);
  if (flags.json) return printJson({ apps, bundles });
  if (apps.length + bundles.length === 0)
    return printMessage('Nothing is deployed. "millrace deploy FILE" sends an app or functions.');
  printSections(
    table(
      ['app', 'language', 'version', 'state', 'error records', 'deployed'],
      apps.map(({ name, language, version, status, deployedAt }) => [
        name,
        language,
        version,
        status.state,
        status.errorRecords,
        version > 0 ? when(deployedAt) : 'unknown',
      ]),
    ),
    table(
      ['bundle', 'version', 'deployed', 'functions'],
      bundles.map(({ name, version, deployedAt, functions }) => [
        name,
        version,
        when(deployedAt),
        listed([...new Set(functions.map((each) => each.name))]),
      ]),
    ),
  );
}

export async function inspect(name: string, flags: ShowFlags): Promise<void> {
  const client = new Client(flags);
  if (flags.text) return printResult(await client.call('GET /api/apps/:name', { name }));
  if (await isBundleName(client, name, flags)) {
    const bundle = await client.call('GET /api/bundles/:name', { name });
    const versions = await client.call('GET /api/bundles/:name/versions', { name });
    return flags.json
      ? printJson({ ...bundle, versions })
      : printSections(...bundleSections(bundle), versionTable(versions));
  }
  const app = await client.call('GET /api/apps/:name/status', { name });
  const versions = await client.call('GET /api/apps/:name/versions', { name });
  return flags.json ? printJson({ ...app, versions }) : printSections(...appSections(app), versionTable(versions));
}

function appSections({ name, language, version, status }: AppInfo): string[] {
  const { state, problem, restarts, lastRestart, lag, lastCheckpoint } = status;
  const facts = [
    `${name} (${language}), version ${version}: ${state}`,
    problem,
    lastRestart && `Restarts: ${restarts}, the last at ${when(lastRestart.time)}: ${lastRestart.reason}`,
    `Error records: ${status.errorRecords}. Waiting requests: ${lag.requests}, for ${Math.round(lag.milliseconds)} ms`,
    `Memory: ${bytes(status.memoryBytes)}. State: ${bytes(status.stateBytes)}. Log: ${bytes(status.logBytes)}`,
    `Last checkpoint: ${lastCheckpoint === undefined ? 'none' : when(lastCheckpoint)}`,
  ];
  const meters = (header: readonly string[], all: readonly Meter[]): string =>
    table(
      header,
      all.map(({ name, count, rate, errors, emitted = 0 }) =>
        [name, count, Math.round(rate), errors, emitted].slice(0, header.length),
      ),
    );
  return [
    facts.filter(Boolean).join('\n'),
    meters(['stream', 'events', 'each second'], status.streams),
    meters(['query', 'in', 'each second', 'errors', 'out'], status.queries),
    meters(['stage', 'in', 'each second', 'errors', 'out'], status.stages),
    meters(['function', 'calls', 'each second', 'errors'], status.functions),
    table(
      ['connection', 'stream', 'messages', 'state'],
      status.connections.map(({ kind, type, stream, messages, state, error }) => [
        `${type} ${kind}`,
        stream,
        messages,
        error ? `${state}: ${error}` : state,
      ]),
    ),
  ];
}

function bundleSections({ name, version, source, functions, ...file }: BundleInfo): string[] {
  return [
    `${name}, version ${version}: ${bytes(file.bytes)}, ${SOURCES[source]}\nSHA-256: ${file.sha256}`,
    table(
      ['kind', 'function'],
      functions.map(({ kind, signature }) => [kind, signature]),
    ),
  ];
}

function versionTable(versions: readonly Version[]): string {
  const rows = versions.map(({ version, deployedAt, rollbackOf }) => [
    version,
    `${when(deployedAt)}${rollbackOf ? `, back to ${rollbackOf}` : ''}`,
  ]);
  return table(['version', 'deployed'], rows);
}

/** Nothing, if there are no rows. */
function table(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const lines = [header.map((title) => title.toUpperCase()), ...rows.map((row) => row.map(String))];
  const widths = header.map((_, at) => Math.max(...lines.map((line) => stringWidth(line[at] ?? ''))));
  const pad = (cell: string, at: number): string => {
    const padding = ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
    return typeof rows[0]?.[at] === 'number' ? padding + cell : cell + padding;
  };
  return rows.length > 0 ? lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n') : '';
}

function printSections(...sections: string[]): void {
  printResult(`${printable(sections.filter(Boolean).join('\n\n'))}\n`);
}

function printJson(value: unknown): void {
  printResult(`${JSON.stringify(value, null, 2)}\n`);
}

function when(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, '');
}

function bytes(count: number): string {
  return count < 2 ** 20 ? `${Math.ceil(count / 2 ** 10)} kB` : `${(count / 2 ** 20).toFixed(1)} MB`;
}
