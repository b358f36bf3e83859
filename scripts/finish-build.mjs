// Does what tsc does not: removes the output of sources that are gone, and makes the command executable.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

for (const output of readdirSync('dist', { recursive: true })) {
  const source = join('src', output.replace(/\.(js|d\.ts)$/, '.ts'));
  if (!existsSync(source)) rmSync(join('dist', output), { recursive: true, force: true });
}

const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));
chmodSync(bin.millrace, 0o755);
