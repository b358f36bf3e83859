// The two ways in which an element becomes a value.
import type { SaxesAttributeNS, SaxesTagNS } from 'saxes';
import { setMember } from '../../sdk/index.js';

export interface Element {
  readonly tag: SaxesTagNS;
  readonly children: Element[];
  text: string;
}

export type Layout = (element: Element) => unknown;

const XMLNS = 'http://www.w3.org/2000/xmlns/';

function grouped(elements: readonly Element[], nameOf: (tag: SaxesTagNS) => string, layout: Layout) {
  const groups = new Map<string, unknown[]>();
  for (const element of elements) {
    const name = nameOf(element.tag);
    const members = groups.get(name) ?? [];
    if (members.push(layout(element)) === 1) groups.set(name, members);
  }
  return [...groups];
}

/** An element with only text is that text. Otherwise attributes are `@name`, text is `#text`, and repeats are lists. */
export const simpleLayout: Layout = ({ tag, children, text }) => {
  let members: Record<string, unknown> | undefined;
  for (const name in tag.attributes) {
    const { uri, value } = tag.attributes[name] as SaxesAttributeNS;
    if (uri === XMLNS) continue;
    members ??= {};
    members[`@${name}`] = value;
  }
  if (!members && children.length === 0) return text;
  members ??= {};
  for (const child of children) {
    const { name } = child.tag;
    const value = simpleLayout(child);
    const earlier = Object.hasOwn(members, name) ? members[name] : undefined;
    if (Array.isArray(earlier)) earlier.push(value);
    else setMember(members, name, earlier === undefined ? value : [earlier, value]);
  }
  if (text.trim() !== '') members['#text'] = text;
  return members;
};

/** Every element is a map, with `attr|name`, `ns|name`, `value` and a list for each kind of child. */
export function streamSetsLayout(): Layout {
  const prefixes = new Map<string, string>();
  let unnamed = 0;
  function nameOf({ uri, prefix, local }: { uri: string; prefix: string; local: string }): string {
    if (uri === '') return local;
    if (!prefixes.has(uri)) prefixes.set(uri, prefix || `ns${++unnamed}`);
    return `${prefixes.get(uri)}:${local}`;
  }
  const layout: Layout = ({ tag, children, text }) =>
    Object.fromEntries([
      ...Object.values(tag.attributes).map((each) => [
        each.uri === XMLNS ? `ns|${each.name}` : `attr|${nameOf(each)}`,
        each.value,
      ]),
      ...(text.trim() === '' ? [] : [['value', text]]),
      ...grouped(children, nameOf, layout),
    ]);
  return layout;
}
