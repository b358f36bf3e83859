// What the tests of sources, sinks and mappings share.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from 'millrace';
import { onTestFinished, vi } from 'vitest';

/** Starts an app that is stopped with the test. `events` fills with those of the stream S. */
export async function running(text, options = {}) {
  const [events, errors, logs] = [[], [], []];
  const log = (line) => logs.push(line);
  const app = await compile(text, { logger: { debug: log, info: log, warn: log, error: log }, ...options });
  app.on('S', (event) => events.push(event));
  app.onError((record) => errors.push(record));
  onTestFinished(() => app.stop());
  await app.start();
  const send = (...all) => {
    for (const event of all) app.input('S').send(typeof event === 'number' ? { n: event } : event);
  };
  return { app, events, errors, logs, send, numbers: () => events.map(({ n }) => n) };
}

export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });

export const upTo = (count, from = 0) => Array.from({ length: count - from }, (_, index) => from + index);

export function folder() {
  const root = mkdtempSync(join(tmpdir(), 'millrace-connectors-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return (...names) => join(root, ...names);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A host that keeps its log in an array. */
export function hosted() {
  const host = {
    log: [],
    take(delivery) {
      host.log.push(structuredClone(delivery));
      host.app.connections.feed(delivery);
    },
    stored: async () => {},
  };
  return {
    host,
    async start(text, positions, options) {
      const run = await running(text, { connectionHost: host, ...options });
      host.app = run.app;
      await run.app.connections.startSources(positions);
      return run;
    },
  };
}
