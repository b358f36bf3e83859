import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { onTestFinished } from 'vitest';
import { packProject } from '../../dist/catalog/bundle/pack.js';
import { createHost, openHost } from '../../dist/host/index.js';
import { addFiles, folderWith } from '../catalog/support.js';
import { eventually } from '../support/waiting.js';

export { eventually };

export const json = (value) => Buffer.from(JSON.stringify(value));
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

/** Each name under the folder, with its bytes if it is a file's. Nothing if one went while they were read. */
function contentsOf(folder) {
  const bytesOf = (file) => (statSync(file).isDirectory() ? undefined : readFileSync(file));
  try {
    return readdirSync(folder, { recursive: true })
      .sort()
      .map((name) => [name, bytesOf(path.join(folder, name))]);
  } catch (error) {
    if (error.code !== 'ENOENT' || error.path === folder) throw error;
  }
}

/** The folder as a crash at one moment would leave it. An app tidies up after it has answered, so two readings must agree. */
export function crashImage(folder) {
  const contents = contentsOf(folder);
  if (!contents || !isDeepStrictEqual(contents, contentsOf(folder))) return crashImage(folder);
  const copy = path.join(folderWith({}), 'app');
  mkdirSync(copy);
  for (const [name, bytes] of contents) {
    if (bytes) writeFileSync(path.join(copy, name), bytes);
    else mkdirSync(path.join(copy, name));
  }
  return copy;
}

export async function restarted(host, restarts) {
  await eventually(() => {
    const status = host.status();
    if (status.state !== 'running' || status.restarts < restarts) throw new Error(host.logs.join('\n'));
  });
  return host.status();
}
