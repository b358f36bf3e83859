import { existsSync, lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { ArgumentError, type CallSite, type Definition, type DefinitionOf, type Kind } from '../sdk/index.js';
import { Catalog, type Entry } from './catalog.js';
import { isInside } from './paths.js';

/** How built-ins reach beyond a query, by namespace: the parameter that names a file, or a service. */
const FILE_PARAMETERS: Readonly<Record<string, string>> = { pmml: 'path', ml: 'path', nlp: 'path', geo: 'database' };
const SERVICE_PARAMETERS: Readonly<Record<string, string>> = { geo: 'service' };
const RUNS_CODE = 'r';

const namespaceOf = ({ name }: Definition): string => /^(.*):/.exec(name)?.[1] ?? '';

/** Whether a built-in can read a file, call a service or run code at its caller's word. */
export function reachesOutside({ origin, definition }: Entry): boolean {
  if (origin.kind !== 'built-in' || !('parameters' in definition)) return false;
  const namespace = namespaceOf(definition);
  const ways = [FILE_PARAMETERS[namespace], SERVICE_PARAMETERS[namespace]];
  return namespace === RUNS_CODE || definition.parameters.some(({ name }) => ways.includes(name));
}

/** Whether a path stays in a folder, through any links. It need not exist, and what lies outside is never looked at. */
export function staysInside(folder: string, file: string): boolean {
  let existing = path.resolve(file);
  if (![path.resolve(folder), realpathSync(folder)].some((root) => isInside(root, existing))) return false;
  while (!isThere(existing)) existing = path.dirname(existing);
  // The system follows a link before the `..` after it, where `resolve` does not.
  return [existing, ...(existsSync(file) ? [file] : [])].every(
    (each) => existsSync(each) && isInside(realpathSync.native(folder), realpathSync.native(each)),
  );
}

function isThere(file: string): boolean {
  try {
    return Boolean(lstatSync(file));
  } catch {
    return false;
  }
}

/** A catalog whose built-ins read no file outside a folder, and call no service that a query names. SQL cannot call R. */
export class ConfinedCatalog extends Catalog {
  constructor(
    private readonly open: Catalog,
    private readonly folder: string,
  ) {
    super([], open);
  }

  override find<K extends Kind>(kinds: readonly K[], name: string): Entry<DefinitionOf<K>>[] {
    return this.open
      .find(kinds, name)
      .map((entry) => (reachesOutside(entry) ? { ...entry, definition: this.guarded(entry.definition) } : entry));
  }

  /** A file may be read for a call's types as well as for its rows, so each callback that sees the call checks it. */
  private guarded<D extends Definition>(definition: D): D {
    const guards = Object.entries(definition).flatMap(([key, callback]) => {
      if (!['returns', 'columns', 'setup'].includes(key) || typeof callback !== 'function') return [];
      const guard = (site: CallSite): unknown => {
        this.check(namespaceOf(definition), site);
        return callback(site);
      };
      return [[key, guard]];
    });
    return { ...definition, ...Object.fromEntries(guards) };
  }

  private check(namespace: string, { constants }: CallSite): void {
    const { [namespace]: file = '' } = FILE_PARAMETERS;
    const { [namespace]: service = '' } = SERVICE_PARAMETERS;
    if (constants[service] != null) throw new ArgumentError(service, 'cannot be given here. Set MILLRACE_GEOCODER');
    if (constants[file] != null && !staysInside(this.folder, String(constants[file])))
      throw new ArgumentError(file, `"${constants[file]}" lies outside the folder for tables`);
  }
}
