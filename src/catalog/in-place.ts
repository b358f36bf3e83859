import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'esbuild';
import { packageOf } from './paths.js';
import type { Script } from './script.js';
import { type ModuleRequest, transpile } from './transpile.js';

/** The ways in which code asks where its own file lies. */
export const SELF_REFERENCES = {
  'import.meta.url': (file: string) => pathToFileURL(file).href,
  'import.meta.filename': (file: string) => file,
  'import.meta.dirname': path.dirname,
  __filename: (file: string) => file,
  __dirname: path.dirname,
};

/** True for compiled machine code, and for any file of a package that is built around some. */
export function isNativeAddon(file: string): boolean {
  const name = packageOf(file);
  if (name === undefined || file.endsWith('.node')) return file.endsWith('.node');
  const root = file.slice(0, file.lastIndexOf(`node_modules${path.sep}${name}`));
  return existsSync(path.join(root, 'node_modules', name, 'binding.gyp'));
}

const LEFT_TO_NODE = 'left-to-node:';

/** Keeps code working that relies on where it lies: Node loads native addons, and each file still knows its path. */
const inPlace: Plugin = {
  name: 'millrace-in-place',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^${LEFT_TO_NODE}`) }, ({ path: specifier }) => ({
      path: specifier.slice(LEFT_TO_NODE.length),
      external: true,
    }));
    build.onLoad({ filter: /\.([cm]?[jt]s|node)$/ }, async ({ path: file }) => {
      if (isNativeAddon(file)) return { contents: `module.exports = require(${JSON.stringify(LEFT_TO_NODE + file)});` };
      const text = await readFile(file, 'utf8');
      const used = Object.entries(SELF_REFERENCES).filter(([reference]) => text.includes(reference));
      if (used.length === 0) return undefined;
      return build.esbuild
        .transform(text, {
          loader: file.endsWith('ts') ? 'ts' : 'js',
          define: Object.fromEntries(used.map(([reference, valueFor]) => [reference, JSON.stringify(valueFor(file))])),
          sourcefile: pathToFileURL(file).href,
          sourcemap: 'inline',
          logLevel: 'silent',
        })
        .then(
          ({ code }) => ({ contents: code }),
          // The build then reads the file itself, and reports the same error at its proper place.
          () => undefined,
        );
    });
  },
};

/** A script to run where its sources are. */
export function inPlaceScript(folder: string, modules: readonly ModuleRequest[]): Promise<Script> {
  return transpile(folder, modules, { plugins: [inPlace] });
}
