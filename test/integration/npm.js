import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

// npm hands its settings to scripts as variables, which would tie the installs below to this checkout.
const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'));
const env = { ...Object.fromEntries(inherited), npm_config_audit: 'false', npm_config_update_notifier: 'false' };

export async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout.slice(-2000)}`);
  }
}

/** A copy of the working tree under this folder, so that changes not yet committed are tested too. */
export async function copyOfCheckout(folder) {
  const copy = mkdtempSync(join(folder, 'checkout-'));
  const files = await run(CHECKOUT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(copy, file));
  }
  return copy;
}

/** Packing builds dist/ anew, so it must not be the one that other tests are running. */
export async function packedTarball(folder) {
  const copy = await copyOfCheckout(folder);
  symlinkSync(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'));
  const output = await run(copy, 'npm', 'pack', '--pack-destination', folder);
  return join(folder, output.trim().split('\n').at(-1));
}
