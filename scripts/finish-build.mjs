// Does what tsc does not: removes the output of sources that are gone and the declarations that no user can import,
// makes the command executable, and writes the JSON Schema of pipelines.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const { bin, exports } = JSON.parse(readFileSync('package.json', 'utf8'));

// Each file takes a block of the user's disk, however small it is.
const declarations = new Set(Object.values(exports).flatMap(({ types }) => (types ? join(types) : [])));
for (const file of declarations) {
  for (const [, module] of readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])['"](\.[^'"]+)\.js['"]/g))
    declarations.add(join(dirname(file), `${module}.d.ts`));
}

for (const output of readdirSync('dist', { recursive: true })) {
  const source = join('src', output.replace(/\.(js|d\.ts)$/, '.ts'));
  const file = join('dist', output);
  const isInternal = file.endsWith('.d.ts') && !declarations.has(file);
  if (isInternal || !existsSync(source)) rmSync(file, { recursive: true, force: true });
}

chmodSync(bin.millrace, 0o755);

const { pipelineSchema } = await import('../dist/pipeline/document.js');
writeFileSync(join('dist', 'pipeline.schema.json'), `${JSON.stringify(pipelineSchema())}\n`);
