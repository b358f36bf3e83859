// Replaces each file of dist/vendor with a bundle of the package that it exports, and lists the licences beside them.
//
// These packages install 19 MB, of which Millrace needs under 2, and load hundreds of files. Those that face the
// network or open archives stay ordinary dependencies, so that users get their fixes without waiting for a release.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: ['src/vendor/*.ts'],
  outdir: 'dist/vendor',
  bundle: true,
  minifyWhitespace: true,
  platform: 'node',
  format: 'esm',
  metafile: true,
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
});

const folders = Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `## ${name} ${version}\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : license}\n`;
});
writeFileSync('dist/vendor/licenses.md', notices.join('\n'));
