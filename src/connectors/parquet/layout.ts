import type { SchemaElement, SchemaTree } from 'hyparquet';
import { structOf } from '../values/infer.js';
import { type Convert, leafOf, type Reading } from './leaves.js';

type Group = Record<string, unknown>;

/** One column of a file. */
export interface Layout extends Reading {
  /** Its schema as hyparquet is shown it: lists and maps as plain groups, since it would turn a map's keys to text. */
  readonly node: SchemaTree;
}

export function layoutOf(node: SchemaTree, decimalTexts: readonly string[]): Layout {
  const once = singleLayout(node, decimalTexts);
  return node.element.repetition_type === 'REPEATED' ? { node: once.node, ...arrayOf(once, (list) => list) } : once;
}

/** Leaves aside that the node may repeat. */
function singleLayout(node: SchemaTree, decimalTexts: readonly string[]): Layout {
  const { converted_type: converted, logical_type: logical, ...bare } = node.element;
  const annotation = logical?.type ?? converted;
  const over = (children: SchemaTree[], element: SchemaElement = bare): SchemaTree => ({ ...node, element, children });
  if (annotation === 'VARIANT') return { node, type: 'object' };
  if (node.children.length === 0) {
    const { as, ...leaf } = leafOf(node.element, decimalTexts.includes(node.path.join('.')));
    return { ...leaf, node: over([], { ...bare, ...as }) };
  }

  const [repeated, ...others] = node.children;
  if (repeated?.element.repetition_type === 'REPEATED' && others.length === 0 && annotation) {
    const { name } = repeated.element;
    const entry = singleLayout(repeated, decimalTexts);
    const [first, second] = repeated.children.map((child) => layoutOf(child, decimalTexts));
    const entries = (group: never) => group[name] as Group[];
    const wrapper = { node: over([entry.node]) };
    if (annotation !== 'LIST' && first && second) return { ...wrapper, ...mapOf(first, second, entries) };
    // Older writers repeat the element itself, where the format now has a group around it.
    if (!first || second || /^array$|_tuple$/.test(name)) return { ...wrapper, ...arrayOf(entry, entries) };
    const key = first.node.element.name;
    return { ...wrapper, ...arrayOf(first, (group) => entries(group).map((each) => each[key])) };
  }

  const members = node.children.map((child) => ({ name: child.element.name, ...layoutOf(child, decimalTexts) }));
  return {
    node: over(members.map((member) => member.node)),
    type: structOf(members) ?? 'object',
    convert: (group: Group) =>
      Object.fromEntries(members.map(({ name, convert }) => [name, apply(convert, group[name])])),
  };
}

function arrayOf({ type, convert }: Reading, elements: (stored: never) => unknown[]): Reading {
  return { type: `array<${type}>`, convert: (stored) => elements(stored).map((each) => apply(convert, each)) };
}

function mapOf(key: Layout, value: Layout, entries: (stored: never) => Group[]): Reading {
  const read = ({ node, convert }: Layout, entry: Group) => apply(convert, entry[node.element.name]);
  return {
    type: `map<${key.type},${value.type}>`,
    convert: (stored) => new Map(entries(stored).map((entry) => [read(key, entry), read(value, entry)])),
  };
}

export function apply(convert: Convert | undefined, stored: unknown): unknown {
  if (stored === null || stored === undefined) return null;
  return convert ? convert(stored as never) : stored;
}
