import { mapAll } from '../../plan/problems.js';
import type { ConfigElement, Mediator } from './element.js';
import { enrichJson, removeJson } from './enrich-json.js';
import { enrichXml } from './enrich-xml.js';
import { inlineContent } from './inline.js';
import { JsonEval, jsonEvalIn, splitPaths } from './json-path.js';
import { type Message, nodesIn, type Property, type PropertyName } from './message.js';
import { type Path, pathOf } from './paths.js';
import type { XmlNode } from './xml/node.js';

export type Source = { readonly clone: boolean } & (
  | { readonly type: 'custom'; readonly path: Path }
  | { readonly type: 'body' | 'envelope' }
  /** An inline source reads like a property that is made anew for each message. */
  | { readonly type: 'property' | 'inline'; readonly name: string; read(message: Message): Property | undefined }
);

export type Target = { readonly action: 'replace' | 'child' | 'sibling' | 'remove' } & (
  | { readonly type: 'custom' | 'key'; readonly path: Path }
  | { readonly type: 'body' | 'envelope' }
  | { readonly type: 'property'; readonly property: PropertyName }
);

/** The `<localEntry>` elements, by key. */
export type Entries = ReadonlyMap<string, XmlNode>;

export function enrichMediator(element: ConfigElement, entries: Entries): Mediator['mediate'] {
  element.allow();
  const { children } = element;
  const only = (name: string): ConfigElement => {
    const [first, second] = children.filter((child) => child.name === name);
    second?.refuse(`An <enrich> has only one <${name}>`);
    return first ?? element.refuse(`This <enrich> needs a <${name}>`);
  };
  const [from, to] = mapAll(['source', 'target'], only) as [ConfigElement, ConfigElement];
  children.find((child) => child !== from && child !== to)?.refuse('An <enrich> holds only a <source> and a <target>');
  const target = to.checking(() => targetOf(to));
  if (target.action === 'remove') return removal(from, target);
  const source = from.checking(() => sourceOf(from, entries));
  const isWrittenCustom = target.type === 'custom' && to.optional('type') !== undefined;
  const clashes = {
    custom: target.type === 'envelope',
    body: ['body', 'envelope', 'key'].includes(target.type),
    envelope: target.type === 'body' || target.type === 'envelope' || isWrittenCustom,
    property: false,
    inline: false,
  };
  if (clashes[source.type])
    to.refuse(`A source of the type ${source.type} cannot go to a target of the type ${target.type}`);

  const suitsJson = [source, target].every(
    (end) => end.type !== 'envelope' && (!('path' in end) || end.path instanceof JsonEval),
  );
  return (message) => {
    const content = 'read' in source ? source.read(message) : undefined;
    const isXml = content !== undefined && nodesIn(content)?.some((node) => node.isElement);
    (suitsJson && message.isJson && !isXml ? enrichJson : enrichXml)(message, source, content, target);
  };
}

function sourceTypeOf(element: ConfigElement): Source['type'] {
  element.allow('type', 'clone', 'xpath', 'property', 'key');
  return element.choice('type', ['custom', 'body', 'envelope', 'property', 'inline']);
}

function sourceOf(element: ConfigElement, entries: Entries): Source {
  const type = sourceTypeOf(element);
  const clone = element.choice('clone', ['true', 'false']) === 'true';
  if (type === 'body' || type === 'envelope') return { type, clone };
  if (type === 'custom') return { type, clone, path: pathOf(element.required('xpath'), element.node) };
  if (type === 'property') {
    const name = element.required('property');
    return { type, clone, name, read: (message) => message.get({ scope: 'default', name }) };
  }
  const key = element.optional('key');
  const stored = () =>
    key === undefined
      ? undefined
      : (entries.get(key) ??
        element.refuse(`There is no entry "${key}"`, `Add <localEntry key="${key}">…</localEntry>.`));
  const read =
    inlineContent(element.node) ??
    inlineContent(stored() ?? element.node) ??
    element.refuse('This inline <source> is empty');
  return { type, clone: false, name: 'inline', read };
}

function targetOf(element: ConfigElement): Target {
  element.allow('type', 'action', 'xpath', 'property');
  const type = element.choice('type', ['custom', 'body', 'envelope', 'property', 'key']);
  const action = element.choice('action', ['replace', 'child', 'sibling', 'remove']);
  const isRefused =
    type === 'custom'
      ? action === 'remove' && element.optional('type')
      : action !== 'replace' && (type === 'envelope' || type === 'key');
  if (isRefused) element.refuse(`A target of the type ${type} cannot have the action ${action}`);
  if (type === 'body' || type === 'envelope') return { type, action };
  if (type === 'property') return { type, action, property: { scope: 'default', name: element.required('property') } };
  const path = pathOf(element.required('xpath'), element.node);
  if (path instanceof JsonEval && path.isRoot && action === 'replace')
    element.refuse('The whole payload cannot be replaced through a path', 'Use <target type="body"/>.');
  return { type, action, path };
}

function removal(element: ConfigElement, target: Target): Mediator['mediate'] {
  if (sourceTypeOf(element) !== 'custom') element.refuse('The action remove needs a source with the paths to remove');
  const text = element.required('xpath');
  const written = jsonEvalIn(text);
  // As in Synapse, an XPath is checked, but removes nothing.
  if (written === undefined) element.checking(() => pathOf(text, element.node));
  const paths = element.checking(() =>
    written === undefined ? [] : splitPaths(written).map((path) => new JsonEval(path)),
  );
  return (message) => {
    if (message.isJson && paths.length > 0) removeJson(message, paths, target);
  };
}
