import { cpSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { packProject } from '../../dist/catalog/bundle/pack.js';
import { createHost, openHost } from '../../dist/host/index.js';
import { addFiles, folderWith } from '../catalog/support.js';

export const json = (value) => Buffer.from(JSON.stringify(value));
export const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 25 });
export const rows = async (host, query) => JSON.parse(await host.query(query));
export const refusalOf = (promise) =>
  promise.then(
    () => ({ code: 'not refused' }),
    (error) => error,
  );

/** Counts and adds up `n`, in a query's state. */
export const TOTALS = `
define stream In (n long);
@PrimaryKey('id') define table Totals (id int, events long, total long);
@info(name = 'totals')
from In select 1 as id, count() as events, sum(n) as total update or insert into Totals on Totals.id == id;`;
export const totals = async (host) => (await rows(host, 'from Totals select events, total'))[0];

function optionsFor(folder, more) {
  const logs = [];
  const limits = { checkpointInterval: 3_600_000, ...more.limits };
  return { name: 'test', folder, log: (_level, message) => logs.push(message), logs, ...more, limits };
}

function track(host, { folder, logs, cwd }) {
  onTestFinished(() => host?.stop());
  return host && Object.assign(host, { folder, logs, cwd });
}

/** A list of one bundle, made of `functions/test.ts` with this source. */
export async function bundlesOf(source) {
  const folder = folderWith({ 'functions/test.ts': source });
  addFiles(folder, { 'test.millrace': (await packProject(folder)).bytes });
  return [path.join(folder, 'test.millrace')];
}

/** A host takes no checkpoint by time unless asked to. */
export async function deploy(deployment, { functions, ...more } = {}) {
  const options = optionsFor(path.join(folderWith({}), 'app'), { cwd: folderWith({}), ...more });
  const bundles = functions ? await bundlesOf(functions) : [];
  return track(
    await createHost(options, { bundles, ...(deployment.text ? deployment : { text: deployment }) }),
    options,
  );
}

export async function reopen(folder, more = {}) {
  const options = optionsFor(folder, more);
  return track(await openHost(options), options);
}

/** The folder as a crash at this moment would leave it. */
export function crashImage(folder) {
  const copy = path.join(folderWith({}), 'app');
  cpSync(folder, copy, { recursive: true });
  return copy;
}

export async function restarted(host, restarts) {
  await eventually(() => {
    const status = host.status();
    if (status.state !== 'running' || status.restarts < restarts) throw new Error(host.logs.join('\n'));
  });
  return host.status();
}
