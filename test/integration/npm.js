import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

// npm hands its settings to scripts as variables, which would tie the installs below to this checkout.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));

export async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout.slice(-2000)}`);
  }
}

export async function packedTarball(folder) {
  const output = await run(CHECKOUT, 'npm', 'pack', '--pack-destination', folder);
  return join(folder, output.trim().split('\n').at(-1));
}
