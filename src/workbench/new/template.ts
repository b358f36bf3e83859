import { type Field, structureOf, type Type } from '../../sdk/index.js';

/** A parameter as `params` will declare it. */
export interface Param {
  /** What the callback calls it. */
  readonly name: string;
  /** Its key in `params`, which may mark it as variadic. */
  readonly key: string;
  readonly spec: string;
  readonly type: Type;
}

/** What is known of the definition to write. */
export interface Draft {
  readonly name: string;
  readonly description: string;
  readonly params: readonly Param[];
  readonly results: readonly Field[];
}

/** How to start one kind of definition. */
export interface Template {
  /** For the wizard's list. */
  readonly summary: string;
  /** The default signature, and how many results one may have. Absent for a kind that takes no signature. */
  readonly signature?: { readonly usual: string; readonly results: 'one' | 'many' | 'none' };
  /** What its code needs from the SDK besides the builder. */
  readonly imports?: readonly string[];
  /** The builder's keys after `name` and `description`, indented by two spaces. */
  keys(draft: Draft): string;
  /** An example as a `*.test.yaml`, for a kind that has no `examples`. */
  appTest?(draft: Draft): string;
}

export function quote(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

function objectOf(entries: readonly (readonly [key: string, code: string])[]): string {
  const members = entries.map(([key, code]) => `${/^[\p{L}_$][\p{L}\d_$]*$/u.test(key) ? key : quote(key)}: ${code}`);
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
}

export const paramsOf = ({ params }: Draft): string => objectOf(params.map(({ key, spec }) => [key, quote(spec)]));

export const columnsOf = ({ results }: Draft): string => objectOf(results.map(({ name, type }) => [name, quote(type)]));

/** A callback's parameters: those of its kind, and then the function's own. */
export function argumentsOf({ params }: Draft, ...first: string[]): string {
  return [...first, ...params.map(({ key }) => key)].join(', ');
}

export const sampleRow = ({ params }: Draft): string => `[${params.map(({ type }) => sampleOf(type)).join(', ')}]`;

export const sampleResults = ({ results }: Draft): string => results.map(({ type }) => sampleOf(type)).join(', ');

/** For each result, an argument of its type if there is one, and otherwise a fixed value. */
export function placeholders({ params, results }: Draft): string {
  const standIn = (type: Type) => params.find((param) => param.type === type && param.key === param.name)?.name;
  return results.map(({ type }) => standIn(type) ?? sampleOf(type)).join(', ');
}

/** Code for a value of a type. It is always the same value, so an argument passed through equals the sample result. */
export function sampleOf(type: Type): string {
  const structure = structureOf(type);
  switch (structure.kind) {
    case 'bool':
      return 'true';
    case 'byte':
    case 'short':
    case 'int':
    case 'long':
      return '2';
    case 'float':
    case 'double':
      return '1.5';
    case 'decimal':
      return "new Decimal('1.5')";
    case 'string':
    case 'object':
    case 'any':
      return "'a'";
    case 'bytes':
      return 'Uint8Array.of(1, 2)';
    case 'date':
    case 'timestamp':
      return "new Date('2025-01-31')";
    case 'array':
      return `[${sampleOf(structure.element)}]`;
    case 'map':
      return `new Map([[${sampleOf(structure.key)}, ${sampleOf(structure.value)}]])`;
    case 'struct':
      return objectOf(structure.fields.map((field) => [field.name, sampleOf(field.type)]));
  }
}
