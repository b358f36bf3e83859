import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { zipSync } from 'fflate';
import { relativePath } from '../../catalog/paths.js';
import { filesUnder } from '../../catalog/sources.js';
import { cached, PACKAGE } from './cache.js';

/** Packages that only build functions, serve or prompt. The first two are native, and so would not travel. */
const LEFT_BEHIND = /^(esbuild|oxc-parser|hono|@hono\/|@clack\/|pino|vscode-|tar$|ws$)/;
const CODE = /\.([cm]?js|json|wasm)$/;

/** Millrace and the packages that it runs on, so that a task manager needs only Node. */
export function engineArchive(): Uint8Array {
  const files = new Map([
    ['worker.mjs', path.join(PACKAGE, 'flink', 'worker.mjs')],
    ['package.json', path.join(PACKAGE, 'package.json')],
  ]);
  const add = (place: string, folder: string, skipped: RegExp): void => {
    for (const file of filesUnder(folder, skipped))
      if (CODE.test(file)) files.set(`${place}/${relativePath(folder, file)}`, file);
  };
  add('dist', path.join(PACKAGE, 'dist'), /^studio$/);
  for (const [place, folder] of packagePlaces()) add(place, folder, /^node_modules$/);
  return cached('engine', [...files.values()], () =>
    zipSync(Object.fromEntries([...files].map(([name, file]) => [name, readFileSync(file)])), { level: 1 }),
  );
}

/** By its place in the archive, the folder of each package. One whose name is taken goes inside its dependent. */
function packagePlaces(): Map<string, string> {
  const places = new Map<string, string>();
  const pending: [place: string, folder: string][] = [['', realpathSync(PACKAGE)]];
  for (const [place, folder] of pending) {
    const { dependencies = {} } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
    for (const name of Object.keys(dependencies)) {
      if (place === '' && LEFT_BEHIND.test(name)) continue;
      const found = packageFolder(name, folder);
      const seen = placesSeenFrom(place, name).find((each) => places.has(each));
      if (seen !== undefined && places.get(seen) === found) continue;
      const own = seen === undefined ? `node_modules/${name}` : `${place}/node_modules/${name}`;
      places.set(own, found);
      pending.push([own, found]);
    }
  }
  return places;
}

/** Where Node would look for a package, the nearest first. */
function placesSeenFrom(place: string, name: string): string[] {
  if (place === '' || place === '.') return [`node_modules/${name}`];
  return [`${place}/node_modules/${name}`, ...placesSeenFrom(path.posix.dirname(place), name)];
}

function packageFolder(name: string, from: string): string {
  const folder = path.join(from, 'node_modules', name);
  if (existsSync(folder)) return realpathSync(folder);
  if (path.dirname(from) === from) throw new Error(`The package ${name} is missing. Install Millrace again`);
  return packageFolder(name, path.dirname(from));
}
