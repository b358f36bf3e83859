// What the tests of sources, sinks and mappings share.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from 'millrace';
import { onTestFinished } from 'vitest';
import { reservePorts } from '../../dist/flink/cluster/ports.js';
import { removeFolder } from '../support/folders.js';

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

export { eventually } from '../support/waiting.js';

export const upTo = (count, from = 0) => Array.from({ length: count - from }, (_, index) => from + index);

export function folder() {
  const root = mkdtempSync(join(tmpdir(), 'millrace-connectors-'));
  onTestFinished(() => removeFolder(root));
  return (...names) => join(root, ...names);
}

export const freePort = async () => (await reservePorts(1))[0];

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
