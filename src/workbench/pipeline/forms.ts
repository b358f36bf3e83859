// Forms for stages' settings, read from the JSON Schema that the settings give of themselves.
import { common, KINDS } from '../../pipeline/document.js';
import { DESTINATIONS, ORIGINS } from '../../pipeline/ends.js';
import { objectSchema } from '../../pipeline/settings/shape.js';
import { entryOf, isBlank, type Written } from '../../pipeline/settings/written.js';
import type { Control, Json, Member, StageKinds } from '../api.js';
import { WorkbenchError } from '../errors.js';
import { isPlainMap, type Plain } from '../yaml/render.js';

interface Schema {
  readonly description?: string;
  readonly default?: Json;
  readonly type?: string | readonly string[];
  readonly anyOf?: readonly [Schema, Schema];
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | false;
}

type Group = Extract<Control, { kind: 'group' }>;

/** The member of a group whose value may stand for the whole. */
const mains = new WeakMap<Control, Member>();

export function roleOf(key: string): 'origin' | 'stage' | 'destination' {
  return Object.hasOwn(ORIGINS, key) ? 'origin' : Object.hasOwn(DESTINATIONS, key) ? 'destination' : 'stage';
}

export function isKind(key: string): boolean {
  return Object.hasOwn(KINDS, key);
}

/** A setting that can also be a map of field paths gets that form if it is so written. */
export function formOf(key: string, written?: Written): Control {
  if (!isKind(key)) throw new WorkbenchError(`There is no stage "${key}"`);
  return controlOf(KINDS[key]?.schema as Schema, written);
}

export function membersOf(schema: object): readonly Member[] {
  return (controlOf(schema) as Group).members;
}

export const ALL_COMMON = membersOf(objectSchema(common));
export const COMMON = ALL_COMMON.filter(({ name }) => name !== 'name' && name !== 'from');

export function stageKinds(): StageKinds {
  const kinds = Object.keys(KINDS).map((key) => {
    const form = formOf(key);
    return { key, role: roleOf(key), description: form.description ?? '', form };
  });
  return { kinds, common: COMMON };
}

function controlOf(schema: Schema, written?: Written): Control {
  const notes = { description: schema.description, default: schema.default };
  const { anyOf, properties, additionalProperties, minimum = 0, maximum = 0 } = schema;
  if (anyOf) {
    const [long, short] = anyOf;
    const isByPath = written?.kind === 'map' && /^[/[]/.test(written.entries[0]?.[0].text ?? '');
    const control = controlOf(isByPath && long.anyOf && short.anyOf ? short : long);
    const merged = { ...control, ...notes, description: notes.description ?? control.description };
    const main = control.kind === 'group' && control.members.find(({ name }) => long.properties?.[name] === short);
    const inherited = main || mains.get(control);
    if (inherited) mains.set(merged, inherited);
    return merged;
  }
  if (properties) {
    const members = Object.entries(properties).map(([name, each]) => ({
      name,
      required: schema.required?.includes(name) ?? false,
      control: controlOf(each),
    }));
    return { ...notes, kind: 'group', members };
  }
  if (additionalProperties) return { ...notes, kind: 'pairs', value: controlOf(additionalProperties) };
  if (schema.items) return { ...notes, kind: 'list', item: controlOf(schema.items) };
  if (schema.enum) return { ...notes, kind: 'choice', choices: schema.enum };
  if (schema.type === 'integer' || schema.type === 'number') return { ...notes, kind: 'number', minimum, maximum };
  return { ...notes, kind: schema.type === 'boolean' ? 'flag' : 'text' };
}

const itemsOf = (node: Written | undefined): readonly Written[] =>
  !node || isBlank(node) ? [] : node.kind === 'list' ? node.items : [node];

/** The group's main member, if only that is written. */
function shortMember(control: Group, node: Written): Member | undefined {
  const main = mains.get(control);
  if (node.kind !== 'map') return isBlank(node) ? undefined : main;
  const takesMap = main !== undefined && /"(pairs|group)"/.test(JSON.stringify(main.control));
  return takesMap && !control.members.some(({ name }) => entryOf(node, name)) ? main : undefined;
}

/** What a form shows: each short way of writing a setting is spelt out. */
export function formValue(control: Control, node: Written): Json {
  switch (control.kind) {
    case 'list':
      return itemsOf(node).map((each) => formValue(control.item, each));
    case 'pairs':
      return itemsOf(node)
        .flatMap((each) => (each.kind === 'map' ? each.entries : []))
        .map(([key, value]) => [key.text, formValue(control.value, value)]);
    case 'group': {
      const short = shortMember(control, node);
      const given = control.members.flatMap((member) => {
        const written = member === short ? node : short ? undefined : entryOf(node, member.name)?.[1];
        return written && !isBlank(written) ? [[member.name, formValue(member.control, written)]] : [];
      });
      return Object.fromEntries(given);
    }
    default:
      if (node.kind !== 'scalar') return '';
      if (control.kind === 'flag' && typeof node.value === 'boolean') return node.value;
      return control.kind === 'number' && String(Number(node.text)) === node.text ? Number(node.text) : node.text;
  }
}

export function isUnset(value: Json | undefined): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

/** What to write for a form's value: as `old` is written where that fits, and otherwise the shortest way. */
export function writtenValue(control: Control, value: Json | undefined, old?: Written): Plain {
  if (value === undefined || value === null) return null;
  // A lone value is taken for the short form that a text could have.
  if (typeof value !== 'object') return value;
  const isList = Array.isArray(value);
  if (control.kind === 'list' && isList) {
    const items = value.map((each, index) => writtenValue(control.item, each, itemsOf(old)[index]));
    return items.length === 1 && old?.kind !== 'list' ? (items[0] ?? null) : items;
  }
  if (control.kind === 'pairs' && isList && value.every(Array.isArray)) {
    const pairs = value.map(([key, each]): [string, Plain] => [
      String(key),
      writtenValue(control.value, each, entryOf(old, String(key))?.[1]),
    ]);
    const map = new Map(pairs);
    return map.size === pairs.length && old?.kind !== 'list' ? map : pairs.map((each) => new Map([each]));
  }
  if (control.kind === 'group' && !isList) return writtenGroup(control, value as Readonly<Record<string, Json>>, old);
  throw new WorkbenchError(`${JSON.stringify(value)} does not fit a setting of the kind "${control.kind}"`);
}

function writtenGroup(control: Group, value: Readonly<Record<string, Json>>, old: Written | undefined): Plain {
  const stray = Object.keys(value).find((key) => !control.members.some(({ name }) => name === key));
  if (stray !== undefined) throw new WorkbenchError(`There is no setting "${stray}" here`);
  const wasShort = old && shortMember(control, old);
  const oldKeys = old?.kind === 'map' && !wasShort ? old.entries.map(([key]) => key.text) : [];
  const rank = ({ name }: Member): number => (oldKeys.includes(name) ? oldKeys.indexOf(name) : oldKeys.length);
  const given = control.members.filter(({ name }) => !isUnset(value[name])).sort((a, b) => rank(a) - rank(b));
  const entries = given.map((member): [string, Plain] => [
    member.name,
    writtenValue(member.control, value[member.name], member === wasShort ? old : entryOf(old, member.name)?.[1]),
  ]);
  const [, only] = (given.length === 1 && given[0] === mains.get(control) && oldKeys.length === 0 && entries[0]) || [];
  const isAmbiguous = isPlainMap(only) && control.members.some(({ name }) => only.has(name));
  if (only !== undefined && !isAmbiguous) return only;
  return entries.length > 0 ? new Map(entries) : null;
}
