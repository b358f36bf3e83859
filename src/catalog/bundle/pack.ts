import { DefinitionError, messageOf } from '../../sdk/index.js';
import { builtIns } from '../built-ins.js';
import { compileProject } from '../compiled-project.js';
import { describeEntry } from '../describe.js';
import { type ProjectOptions, readProjectParts, unportedNotice } from '../project.js';
import { folderResources } from '../resources.js';
import { type Blame, NO_SETTINGS } from '../settings.js';
import { namedSources } from '../sources.js';
import { CODE_FILE, type Contents, encodeBundle, MAP_FILE, RECIPE_FILE } from './format.js';
import { portableScript } from './portable.js';

export interface Packed extends Contents {
  readonly bytes: Uint8Array;
  readonly resources: readonly string[];
  readonly notices: readonly string[];
}

export interface PackOptions extends ProjectOptions {
  /** Packs `functions` without the project's own functions and settings. */
  readonly alone?: boolean;
  /** For the project's own server, where its queries are to reach what they do in the project. */
  readonly withAllowed?: boolean;
}

const ALIAS_HINT = "A packed alias can stand for the project's own functions and built-in ones, but not for others.";

/** Makes a bundle of a project. The packed code is run once, so its manifest says what it really defines. */
export async function packProject(folder: string, options: PackOptions = {}): Promise<Packed> {
  const project = await readProjectParts(folder, options);
  const parts = options.alone
    ? { ...project, sources: namedSources(project.folder, options.functions ?? []), settings: NO_SETTINGS }
    : project;
  // Installing a bundle must not widen what another project's queries can reach.
  const settings = options.withAllowed ? parts.settings : { ...parts.settings, allow: [] };
  const blame: Blame = (keys, message, hint) => parts.blame(keys, message, keys.at(-1) === 'for' ? ALIAS_HINT : hint);
  const { script, recipe, library, notices } = await compileProject(
    { ...parts, settings, blame },
    builtIns,
    portableScript,
  );
  const functions = library
    .load()
    .catalog.entries()
    .map(describeEntry)
    .map(({ name, kind, signature, description }) => ({ name, kind, signature, description }));
  if (functions.length === 0 && settings.allow.length === 0) {
    throw new DefinitionError(
      [...notices, 'There is nothing to pack: no file in functions/ exports a function.'].join('\n'),
    );
  }

  const resources = readResources(parts.folder);
  const texts = {
    [RECIPE_FILE]: JSON.stringify(recipe),
    ...(script && { [CODE_FILE]: script.code, [MAP_FILE]: JSON.stringify(script.map) }),
  };
  const files = new Map([
    ...Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)] as const),
    ...resources,
  ]);
  const contents = { functions, modules: library.modules };
  return {
    ...contents,
    bytes: encodeBundle(contents, files),
    resources: [...resources.keys()],
    notices: [...notices, ...unportedNotice(library.unported)],
  };
}

function readResources(folder: string): Map<string, Uint8Array> {
  const resources = folderResources(folder);
  try {
    return new Map(resources.names().map((name) => [name, resources.bytes(name)]));
  } catch (error) {
    throw new DefinitionError(`${messageOf(error)}, so it cannot be packed`, { cause: error });
  }
}
