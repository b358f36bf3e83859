// Does what tsc does not: removes the output of sources that are gone, makes the command executable, and writes
// the JSON Schema of pipelines.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

for (const output of readdirSync('dist', { recursive: true })) {
  const source = join('src', output.replace(/\.(js|d\.ts)$/, '.ts'));
  if (!existsSync(source)) rmSync(join('dist', output), { recursive: true, force: true });
}

const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));
chmodSync(bin.millrace, 0o755);

const { pipelineSchema } = await import('../dist/pipeline/document.js');
writeFileSync(join('dist', 'pipeline.schema.json'), `${JSON.stringify(pipelineSchema())}\n`);
