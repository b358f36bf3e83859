import {
  type AggregateExample,
  type Definition,
  describeValue,
  type FormatExample,
  type Kind,
  type MapReduceExample,
  type Parameter,
  type ScalarExample,
  type TableExample,
} from '../sdk/index.js';
import type { Entry, Origin } from './catalog.js';
import { writtenParameters } from './catalog.js';

/** One overload, as plain data for listings and manifests. */
export interface FunctionInfo {
  readonly name: string;
  readonly kind: Kind;
  /** Such as `trade:fee(price: double, volume: long): double`. */
  readonly signature: string;
  readonly description: string;
  readonly examples: readonly (ScalarExample | AggregateExample | TableExample | FormatExample | MapReduceExample)[];
  readonly origin: Origin;
  readonly aliasOf?: string;
  readonly parameter?: string;
}

export function describeEntry({ name, definition, origin, aliasOf, parameter }: Entry): FunctionInfo {
  const { kind, description } = definition;
  const examples = 'examples' in definition ? definition.examples : [];
  return { name, kind, signature: signatureOf(name, definition), description, examples, origin, aliasOf, parameter };
}

export function formatExample(name: string, example: FunctionInfo['examples'][number]): string {
  const call = (args: readonly unknown[]) => `(${args.map(describeValue).join(', ')})`;
  if ('file' in example) return `${describeValue(example.file)} ↔ ${example.rows.map(call).join(' ') || 'no rows'}`;
  if ('input' in example) return `${describeValue(example.input)} → ${describeValue(example.output)}`;
  const given = 'rows' in example ? ` over ${example.rows.map(call).join(' ') || 'no rows'}` : call(example.args);
  return `${name}${given} → ${describeValue(example.result)}`;
}

function signatureOf(name: string, definition: Definition): string {
  if (!('parameters' in definition)) return name;
  const written = writtenParameters(definition);
  return `${name}(${written.map(formatParameter).join(', ')})${resultOf(definition)}`;
}

function formatParameter({ name, type, nullable, optional, variadic, passing }: Parameter): string {
  const key = `${variadic ? '...' : ''}${name}${optional ? '?' : ''}`;
  return `${key}: ${passing === 'const' ? 'const ' : ''}${type === 'bigint' ? 'long' : type}${nullable ? '?' : ''}`;
}

function resultOf(definition: Definition): string {
  const computed = ': (depends on the arguments)';
  if ('returns' in definition) return typeof definition.returns === 'string' ? `: ${definition.returns}` : computed;
  if (!('columns' in definition)) return '';
  if (typeof definition.columns === 'function') return computed;
  const columns = definition.columns.map(({ name, type }) => `${name}: ${type}`);
  return columns.length > 0 ? `: (${columns.join(', ')})` : '';
}
