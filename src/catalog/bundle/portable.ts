import type { BuildOptions, Plugin } from 'esbuild';
import { isNativeAddon, SELF_REFERENCES } from '../in-place.js';
import { displayPath, packageOf } from '../paths.js';
import type { Script } from '../script.js';
import { placeAt, SourceError } from '../source-error.js';
import { locatorFor } from '../stack.js';
import { type ModuleRequest, transpile } from '../transpile.js';

const REFERENCES = Object.keys(SELF_REFERENCES);
const MARKER = '__millrace_self_reference_';

const refuseNativeAddons: Plugin = {
  name: 'millrace-refuse-native-addons',
  setup(build) {
    build.onLoad({ filter: /node_modules|\.node$/ }, ({ path: file }) => {
      const text = `${packageOf(file) ?? displayPath(file)} is a native addon, which cannot be packed`;
      return isNativeAddon(file) ? { errors: [{ text }] } : undefined;
    });
  },
};

const OPTIONS: BuildOptions = {
  plugins: [refuseNativeAddons],
  // Marked and then searched for, so that a use in code that was shaken out does not count.
  define: Object.fromEntries(REFERENCES.map((reference, index) => [reference, MARKER + index])),
  logOverride: {
    'unsupported-require-call': 'error',
    'unsupported-dynamic-import': 'error',
    'require-resolve-not-external': 'error',
  },
};

/** A script that needs no file beside it, and is the same wherever it is made. Refuses code that cannot be that. */
export async function portableScript(folder: string, modules: readonly ModuleRequest[]): Promise<Script> {
  const { inputs, ...script } = await transpile(folder, modules, OPTIONS);
  refuseSelfReferences(script, folder);
  const { code, map } = withoutDetours(script, inputs);
  return { code, map: { ...map, sourcesContent: [] } };
}

/** The lines on which esbuild names a package's file: a comment, and the key of the function that wraps it. */
const LABEL = /^(\/\/ | {2}")(\.\.\/.*)?node_modules\//;

/** The generated column of each segment in one line of a source map's mappings: the first number, in base 64. */
const COLUMNS = /(?<=^|,)[g-z\d+/]*[A-Za-f]/g;

/** node_modules may lie above the project or behind a link, and esbuild names each file by the way there. */
function withoutDetours({ code, map }: Script, inputs: readonly string[]): Script {
  const detours = new Set(inputs.flatMap((input) => /^\.\.\/(.*?\/)?node_modules\//.exec(input)?.[0] ?? []));
  const longestFirst = [...detours].sort((a, b) => b.length - a.length);
  const straighten = (text: string) => longestFirst.reduce((all, way) => all.replaceAll(way, 'node_modules/'), text);

  const lines = code.split('\n');
  // A label's length shows in the columns of its line, and no stack trace points there.
  const mappings = map.mappings
    .split(';')
    .map((segments, index) => (LABEL.test(lines[index] ?? '') ? segments.replace(COLUMNS, 'A') : segments));
  return {
    code: lines.map((line) => (LABEL.test(line) ? straighten(line) : line)).join('\n'),
    map: { ...map, sources: map.sources.map(straighten), mappings: mappings.join(';') },
  };
}

function refuseSelfReferences({ code, map }: Script, folder: string): void {
  const locate = locatorFor(map, folder);
  const problems = [...code.matchAll(new RegExp(`${MARKER}(\\d+)`, 'g'))].map(({ 1: which, index }) => {
    const { line, column } = placeAt('', code, index);
    const place = locate(line, column);
    const dependency = place && packageOf(place.file);
    const reference = REFERENCES[Number(which)];
    return {
      message: `${dependency ?? 'This code'} uses ${reference} to find files on disk, so it cannot be packed`,
      place,
      hint: dependency ? undefined : 'Put the files in resources/, and read them in "setup" through ctx.resources.',
    };
  });
  if (problems.length > 0) throw new SourceError(problems);
}
