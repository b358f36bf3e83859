import { createRequire } from 'node:module';
import type { Scalar } from '../../sdk/index.js';
import type { Entry, ModuleExports } from '../catalog.js';

const require = createRequire(import.meta.url);

/** Each class is loaded when a query first names it. */
const CLASSES = new Map<string, () => Scalar[]>([
  ['Math', () => (require('./math.js') as typeof import('./math.js')).mathMethods()],
  ['String', () => (require('./text.js') as typeof import('./text.js')).stringMethods()],
  ['Integer', () => (require('./numbers.js') as typeof import('./numbers.js')).integerMethods()],
  ['Long', () => (require('./numbers.js') as typeof import('./numbers.js')).longMethods()],
  ['Double', () => (require('./numbers.js') as typeof import('./numbers.js')).doubleMethods()],
  ['Boolean', () => (require('./text.js') as typeof import('./text.js')).booleanMethods()],
  ['Character', () => (require('./text.js') as typeof import('./text.js')).characterMethods()],
]);

export const JAVA_CLASSES: readonly string[] = [...CLASSES.keys()];

const built = new Map<string, ModuleExports>();

/** The static methods of a class of `java.lang`. As in Java, the package may be left out. */
export function javaClass(name: string): ModuleExports | undefined {
  const simpleName = name.replace(/^java\.lang\./, '');
  const methods = CLASSES.get(simpleName);
  if (methods && !built.has(simpleName)) built.set(simpleName, byMethod(simpleName, methods()));
  return built.get(simpleName);
}

function byMethod(className: string, methods: readonly Scalar[]): ModuleExports {
  const overloads = new Map<string, Entry[]>();
  for (const method of methods) {
    const name = `${className}.${method.name}`;
    const definition = { ...method, name, description: `Java's ${name}.` };
    const entry: Entry = { name, definition, origin: { kind: 'built-in' } };
    overloads.set(method.name, [...(overloads.get(method.name) ?? []), entry]);
  }
  return overloads;
}
