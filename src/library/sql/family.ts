import {
  ArgumentError,
  type CallSite,
  type Definition,
  isNumeric,
  isTemporal,
  structureOf,
  type Type,
} from '../../sdk/index.js';
import { isNullLiteral } from '../core/arguments.js';

/** Definitions under their own names, and again under the other names that dialects know them by. */
export function alsoNamed(names: string, ...overloads: readonly Definition[]): Definition[] {
  return [...overloads, ...names.split(' ').flatMap((name) => overloads.map((each) => ({ ...each, name })))];
}

export function typeAt(site: CallSite, index: number): Type {
  return site.args[index]?.type ?? 'any';
}

export const firstType = (site: CallSite): Type => typeAt(site, 0);

export function hasOrder(type: Type): boolean {
  return isNumeric(type) || isTemporal(type) || type === 'string' || type === 'bool' || type === 'bytes';
}

/** The type of an argument whose values are to be compared. */
export function orderedTypeAt(site: CallSite, index: number): Type {
  const argument = site.args[index];
  if (!argument || hasOrder(argument.type) || isNullLiteral(argument)) return typeAt(site, index);
  throw new ArgumentError(argument.name, `must have an order, and ${argument.type} has none`);
}

export function elementType(type: Type): Type {
  const structure = structureOf(type);
  return structure.kind === 'array' ? structure.element : 'any';
}

export function entryTypes(type: Type): { readonly key: Type; readonly value: Type } {
  const structure = structureOf(type);
  return structure.kind === 'map' ? structure : { key: 'any', value: 'any' };
}
