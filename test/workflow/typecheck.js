import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';

const TSC = path.join(path.dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');

/** What an editor would complain of in a project. */
export function typeErrors(folder) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [TSC, '--project', folder], { encoding: 'utf8' });
  return status === 0 ? '' : stdout + stderr || 'tsc failed';
}
