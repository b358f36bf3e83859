import { setEntry } from '../../library/shared/containers.js';
import { deepCopy, describeValue, isPlainObject, plainText, toJson, ValueError } from '../../sdk/index.js';
import type { Source, Target } from './enrich.js';
import type { JsonEval } from './json-path.js';
import { type Message, type Property, textOf } from './message.js';
import { jsonOrText } from './property.js';

export const isContainer = (value: unknown): boolean => Array.isArray(value) || isPlainObject(value);

function jsonIn(property: Property | undefined, name: string): unknown {
  if (property === undefined) throw new ValueError(`the property ${describeValue(name)} is not set`);
  return jsonOrText(textOf(property));
}

/** The rules for a JSON payload. Every path is a `JsonEval`, and `content` is what a property or inline source holds. */
export function enrichJson(message: Message, source: Source, content: Property | undefined, target: Target): void {
  const payload = message.json;
  let value = 'read' in source ? jsonIn(content, source.name) : payload;
  if (source.type === 'custom') {
    const path = source.path as JsonEval;
    value = path.read(payload);
    if (!source.clone && !path.isRoot) path.remove(payload);
  }
  message.json = place(message, payload, deepCopy(value), target);
}

/** Gives the payload. */
function place(message: Message, payload: unknown, value: unknown, target: Target): unknown {
  const { action } = target;
  if (action === 'sibling') return payload;
  if (target.type === 'property') {
    const held = action === 'child' ? jsonOrText(textOf(message.get(target.property) ?? '')) : undefined;
    if (action === 'replace') message.set(target.property, toJson(value));
    else if (Array.isArray(held)) message.set(target.property, toJson([...held, value]));
    return payload;
  }
  if (!('path' in target)) return action === 'replace' && isContainer(value) ? value : payload;
  const path = target.path as JsonEval;
  if (target.type === 'custom')
    path.update(payload, (old) => (action === 'child' ? withChild(old, deepCopy(value)) : deepCopy(value)));
  else if (isContainer(value) || value === null)
    throw new ValueError(`a key must be a text or a number, not ${describeValue(value)}`);
  else path.rename(payload, plainText(value));
  return payload;
}

function withChild(parent: unknown, child: unknown): unknown {
  if (Array.isArray(parent)) parent.push(child);
  else if (isPlainObject(parent) && isPlainObject(child))
    for (const [key, member] of Object.entries(child)) setEntry(parent, key, member);
  return parent;
}

export function removeJson(message: Message, paths: readonly JsonEval[], target: Target): void {
  if (target.type !== 'body' && target.type !== 'property')
    throw new ValueError('the action remove needs a target of the type body or property');
  const document =
    target.type === 'property' ? jsonIn(message.get(target.property), target.property.name) : message.json;
  for (const path of paths) path.remove(document);
  if (target.type === 'property') message.set(target.property, toJson(document));
  else message.json = document;
}
