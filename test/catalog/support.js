import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { describeEntry } from '../../dist/catalog/describe.js';
import { loadProject } from '../../dist/catalog/project.js';
import { removeFolder } from '../support/folders.js';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export const fixture = (name) => path.join(import.meta.dirname, 'fixtures', name);

/** A folder with these files, far from any node_modules, that lasts for one test. */
export function folderWith(files) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'millrace-')));
  onTestFinished(() => removeFolder(folder));
  addFiles(folder, files);
  return folder;
}

export function addFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
}

export const load = (files) => loadProject(folderWith(files));

/** Why a project does not load, with paths relative to it. */
export async function refusal(files, action = loadProject) {
  const folder = folderWith(files);
  const error = await action(folder).then(
    () => new Error('It was not refused'),
    (thrown) => thrown,
  );
  if (error.name !== 'DefinitionError') throw error;
  return error.message.replaceAll(folder + path.sep, '');
}

export const signatures = ({ entries }) => entries.map((entry) => describeEntry(entry).signature);

export const call = ({ catalog }, name, ...args) => catalog.find(['scalar'], name)[0].definition.call(...args);

export function millrace(folder, args, input) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: folder,
    input,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

/** The source of a scalar from `int` to `int`, whose parameter is `n`. */
export const scalarFile = (name, body = 'n') => `import { scalar } from 'millrace/sdk';
export const it = scalar({ name: '${name}', params: { n: 'int' }, returns: 'int', call: (n) => ${body} });
`;

export const COUNT_MATCHES = `import { aggregate } from 'millrace/sdk';
export const countMatches = aggregate({
  name: 'text:countMatches', params: { value: 'string', pattern: 'string' }, returns: 'int',
  init: () => ({ count: 0 }),
  add(state, value, pattern) { if (value === pattern) state.count++; },
  result: (state) => state.count,
});
`;
