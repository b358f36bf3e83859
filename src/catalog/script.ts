import { createRequire, type SourceMapPayload } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import * as sdk from '../sdk/index.js';
import { noteScript } from './code-print.js';
import { SourceError } from './source-error.js';
import { locatorFor, registerScript, userPlaces } from './stack.js';

/** A project's modules and all that they import, as one CommonJS text: the one form that can load synchronously. */
export interface Script {
  readonly code: string;
  readonly map: SourceMapPayload;
}

export type Namespace = Readonly<Record<string, unknown>>;

export const SDK_SPECIFIER = 'millrace/sdk';

let scriptsRun = 0;

/** Runs a script whose sources are relative to `root`, and gives the exports of each module that it was made for. */
export function runScript({ code, map }: Script, root: string): ReadonlyMap<string, Namespace> {
  const name = `millrace-functions-${++scriptsRun}.js`;
  const filename = path.join(root, name);
  registerScript(name, locatorFor(map, root));

  const nodeRequire = createRequire(filename);
  const require = Object.assign((id: string) => (id === SDK_SPECIFIER ? sdk : nodeRequire(id)), nodeRequire);
  const module = { exports: { default: new Map<string, Namespace>() } };
  // A bad definition is found deep inside the SDK, and ten frames would not reach back to the user's line.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Math.max(stackTraceLimit, 50);
  try {
    compileFunction(`${code}\n${debuggerComment(map, root)}`, ['module', 'require'], { filename })(module, require);
  } catch (error) {
    const [place] = userPlaces(error);
    const message = place ? sdk.messageOf(error) : `Loading the functions failed: ${sdk.messageOf(error)}`;
    throw new SourceError([{ message, place }], { cause: error });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  noteScript(code, module.exports.default.values());
  return module.exports.default;
}

/** With whole URLs for its sources, an editor's breakpoints bind whatever folder it has open. */
function debuggerComment(map: SourceMapPayload, root: string): string {
  const base = pathToFileURL(root + path.sep);
  const sources = map.sources.map((source) => new URL(source, base).href);
  const encoded = Buffer.from(JSON.stringify({ ...map, sources })).toString('base64');
  return `//# ${'sourceMappingURL'}=data:application/json;base64,${encoded}`;
}
