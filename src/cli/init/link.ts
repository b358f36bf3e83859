import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { replaceFile } from '../../catalog/replace-file.js';
import { readText } from '../../catalog/sources.js';
import { makeFolder } from '../../connectors/file/folders.js';
import { isPlainObject, messageOf } from '../../sdk/index.js';
import { CommandError } from '../exit.js';

/**
 * A package of a few lines that forwards to the running copy. Depending on that copy's own folder would make npm run
 * its build, and depending on the bare name would fetch whatever a registry has under it.
 * The folder is not hidden, because npm 10.8 ignores a command whose path starts with a dot.
 */
const LINK = '_millrace';
const COMMAND = 'cli.js';
const HOME = fileURLToPath(new URL('../../../', import.meta.url));

interface Manifest {
  readonly version?: string;
  readonly exports?: Readonly<Record<string, string | { readonly default: string }>>;
  readonly bin?: string | Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

export function isLinked(folder: string): boolean {
  return existsSync(path.join(folder, LINK, 'package.json'));
}

/** Makes `millrace` mean the running copy in a folder, for Node, npm, npx and editors. */
export function linkMillrace(folder: string): void {
  const file = path.join(folder, 'package.json');
  const manifest = existsSync(file) ? readManifest(file) : newManifest(folder);
  const declared = manifest.dependencies?.millrace ?? manifest.devDependencies?.millrace;
  // The folder has installed a copy for itself.
  if (declared !== undefined && declared !== `file:${LINK}`) return;

  writeForwarder(path.join(folder, LINK));
  if (declared === undefined) {
    // Where nothing is installed yet, npx looks at the project's own commands before it asks a registry.
    const bin = typeof manifest.bin === 'string' ? manifest.bin : { ...manifest.bin, millrace: `${LINK}/${COMMAND}` };
    writeJson(file, { ...manifest, bin, devDependencies: { ...manifest.devDependencies, millrace: `file:${LINK}` } });
  }
  install(path.join(folder, 'node_modules'));
}

function readManifest(file: string): Manifest {
  try {
    const manifest: unknown = JSON.parse(readText(file));
    if (isPlainObject(manifest)) return manifest;
    throw new Error('it holds no object');
  } catch (error) {
    throw new CommandError(`cannot read ${file}: ${messageOf(error)}`);
  }
}

function newManifest(folder: string): Manifest & Record<string, unknown> {
  const words = path
    .basename(path.resolve(folder))
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-');
  const name = words === undefined || words === 'millrace' ? 'millrace-project' : words;
  return { name, private: true, type: 'module', scripts: { test: 'millrace test' } };
}

function writeForwarder(folder: string): void {
  const own = readManifest(path.join(HOME, 'package.json'));
  const exports: Record<string, string> = {};
  makeFolder(folder);
  for (const [entry, target] of Object.entries(own.exports ?? {})) {
    if (typeof target === 'string') continue;
    const name = entry === '.' ? 'index' : path.basename(entry);
    const file = path.join(HOME, target.default);
    exports[entry] = `./${name}.js`;
    writeFileSync(path.join(folder, `${name}.js`), `export * from ${JSON.stringify(pathToFileURL(file))};\n`);
    writeFileSync(path.join(folder, `${name}.d.ts`), `export * from ${JSON.stringify(file)};\n`);
  }
  writeFileSync(path.join(folder, COMMAND), commandText(), { mode: 0o755 });
  const description = 'Forwards to the copy of Millrace that last ran "millrace init" here.';
  const manifest = { name: 'millrace', version: own.version, description, private: true, type: 'module' };
  writeJson(path.join(folder, 'package.json'), { ...manifest, bin: { millrace: COMMAND }, exports });
}

function commandText(): string {
  return `#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL(${JSON.stringify(new URL('../main.js', import.meta.url))});
if (existsSync(main)) await import(main);
else {
  console.error('The Millrace that made this project is not here. Run "millrace init ." with the one to use.');
  process.exitCode = 2;
}
`;
}

/** Does what `npm install` would. */
function install(modules: string): void {
  const [link, command] = [path.join(modules, 'millrace'), path.join(modules, '.bin', 'millrace')];
  makeFolder(path.dirname(command));
  if (!existsSync(link)) {
    rmSync(link, { force: true });
    symlinkSync(path.join('..', LINK), link, 'junction');
  }
  // Windows needs a batch file for a command, and npx falls back on the project's own.
  if (process.platform !== 'win32' && !existsSync(command)) {
    rmSync(command, { force: true });
    symlinkSync(path.join('..', 'millrace', COMMAND), command);
  }
}

function writeJson(file: string, value: object): void {
  replaceFile(file, `${JSON.stringify(value, null, 2)}\n`);
}
