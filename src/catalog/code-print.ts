import type { Entry } from './catalog.js';
import { RESOURCES_FOLDER } from './paths.js';
import type { ListedResources } from './resources.js';
import { type CodePrint, digest, ScriptPrints } from './script-print.js';

const scripts = new WeakMap<object, () => ScriptPrints>();

/** Remembers which script made these modules. It is parsed only if a digest is asked for. */
export function noteScript(code: string, namespaces: Iterable<object>): void {
  let prints: ScriptPrints | undefined;
  const read = (): ScriptPrints => {
    prints ??= new ScriptPrints(code);
    return prints;
  };
  for (const namespace of namespaces) scripts.set(namespace, read);
}

/** Gives the digest of an export's code, helpers and resources included, or nothing for a module that no script made. */
export function printerOf(namespace: object, name: string, resources: ListedResources): Entry['codePrint'] {
  const script = scripts.get(namespace);
  // The bundler makes each export a getter of its variable.
  const variable = /^\(\) => ([\w$]+)$/.exec(String(Object.getOwnPropertyDescriptor(namespace, name)?.get))?.[1];
  let print: string | undefined;
  return script && (() => (print ??= withResources(script().of(variable), resources)));
}

/** Code that asks for resources may read those whose names it spells out or begins, and with no such name, any. */
function withResources(code: CodePrint, resources: ListedResources): string {
  if (!code.texts.includes('resources')) return code.digest;
  const starts = code.texts
    .map((text) => text.replace(/^\.\//, ''))
    .filter((text) => text.startsWith(`${RESOURCES_FOLDER}/`));
  const names = resources
    .names()
    .filter((name) => starts.length === 0 || starts.some((start) => name.startsWith(start)));
  if (names.length === 0) return code.digest;
  return digest([code.digest, ...names.sort().map((name) => `${name} ${digest(resources.bytes(name))}`)].join('\n'));
}

/** Changes when a function's code does. Of one that was passed as an object, only its callbacks' text can be seen. */
export function codePrintOf({ origin, definition, codePrint }: Entry): string {
  if (origin.kind === 'built-in') return 'built-in';
  if (codePrint) return codePrint();
  const members = Object.entries('callbacks' in definition ? definition.callbacks : definition);
  const callbacks = members.filter(([name, value]) => typeof value === 'function' && name !== 'migrate');
  return digest(
    callbacks
      .map(([name, callback]) => `${name} ${callback}`)
      .sort()
      .join('\n'),
  );
}
