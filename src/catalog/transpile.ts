import { existsSync } from 'node:fs';
import path from 'node:path';
import type { BuildFailure, BuildOptions, Message, Plugin } from 'esbuild';
import { DefinitionError } from '../sdk/index.js';
import { displayPath, isDependency } from './paths.js';
import { type Script, SDK_SPECIFIER } from './script.js';
import { type Problem, SourceError } from './source-error.js';
import { readText } from './sources.js';

export interface ModuleRequest {
  /** What the script's exports will call it: a path from the project, or the name of a package. */
  readonly id: string;
  readonly specifier: string;
  /** Points at what asked for the module, should there be no such module. */
  readonly blame?: (message: string) => Problem;
}

const ENTRY = 'node_modules/millrace/entry.js';

/** Turns modules and all that they import into one script, in memory. A module that several import is in it once. */
export async function transpile(
  folder: string,
  modules: readonly ModuleRequest[],
  options: BuildOptions,
): Promise<Script & { readonly inputs: readonly string[] }> {
  const { build } = await import('esbuild');
  const tsconfig = path.join(folder, 'tsconfig.json');
  try {
    const { outputFiles, metafile } = await build({
      ...options,
      // Left alone, esbuild would obey a tsconfig.json above the project, and results would depend on where that lies.
      ...(existsSync(tsconfig) ? { tsconfig } : { tsconfigRaw: {} }),
      stdin: { contents: entryText(modules), resolveDir: folder, sourcefile: ENTRY },
      absWorkingDir: folder,
      outfile: 'script.js',
      write: false,
      bundle: true,
      metafile: true,
      format: 'cjs',
      platform: 'node',
      target: 'node20.19',
      supported: { 'dynamic-import': false },
      banner: { js: '"use strict";' },
      sourcemap: 'external',
      logLevel: 'silent',
      plugins: [runningSdk, onlyUtf8, ...(options.plugins ?? [])],
    });
    const [map = '', code = ''] = ['.map', '.js'].map(
      (end) => outputFiles.find((file) => file.path.endsWith(end))?.text,
    );
    return { code, map: JSON.parse(map), inputs: Object.keys(metafile.inputs) };
  } catch (error) {
    if (!isBuildFailure(error)) throw error;
    throw new SourceError(error.errors.map((message) => problemOf(message, folder, modules)));
  }
}

/** Line n imports module n, which is how an error there is traced back. */
function entryText(modules: readonly ModuleRequest[]): string {
  const imports = modules.map(
    ({ specifier }, index) => `import * as module${index} from ${JSON.stringify(specifier)};`,
  );
  const pairs = modules.map(({ id }, index) => `[${JSON.stringify(id)}, module${index}]`);
  return [...imports, `export default new Map([${pairs.join(', ')}]);`].join('\n');
}

/** Leaves the SDK out, for `runScript` to supply. */
const runningSdk: Plugin = {
  name: 'millrace-sdk',
  setup(build) {
    build.onResolve({ filter: /^millrace(\/|$)/ }, ({ path: specifier }) =>
      specifier === SDK_SPECIFIER
        ? { external: true }
        : { errors: [{ text: `A function file can import "${SDK_SPECIFIER}", but not "${specifier}"` }] },
    );
  },
};

/** esbuild would put U+FFFD in place of other bytes, and a function's texts would be wrong without a word. */
const onlyUtf8: Plugin = {
  name: 'millrace-only-utf8',
  setup(build) {
    build.onLoad({ filter: /\.([cm]?[jt]s|json)$/ }, ({ path: file }) => {
      if (!isDependency(file)) readText(file);
      return undefined;
    });
  },
};

function isBuildFailure(error: unknown): error is BuildFailure {
  return error instanceof Error && 'errors' in error && Array.isArray(error.errors);
}

function problemOf({ text, location, detail }: Message, folder: string, modules: readonly ModuleRequest[]): Problem {
  if (!location || detail instanceof DefinitionError) return { message: text };
  if (location.file === ENTRY) return modules[location.line - 1]?.blame?.(text) ?? { message: text };
  const { line, lineText, length } = location;
  // esbuild counts columns in bytes.
  const column = Buffer.from(lineText).subarray(0, location.column).toString().length + 1;
  const place = { file: displayPath(path.resolve(folder, location.file)), line, column, lineText, length };
  if (text.startsWith('Top-level await')) {
    return { message: 'A function file cannot await at its top level', place, hint: 'Await in "setup" instead.' };
  }
  const isMissingPackage = /^Could not resolve "[^./]/.test(text);
  return { message: text, place, hint: isMissingPackage ? 'Install the package with "npm install".' : undefined };
}
