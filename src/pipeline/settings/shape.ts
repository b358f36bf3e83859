import { pastingHint } from '../../catalog/pasted-yaml.js';
import { guessOrList } from '../../catalog/suggest.js';
import type { Diagnostic, Span } from '../../plan/diagnostic.js';
import { Refusal, refuse } from '../../plan/problems.js';
import { type Awaitable, messageOf } from '../../sdk/index.js';
import type { Reading } from './reading.js';
import { entryOf, isBlank, type Written, type WrittenMap } from './written.js';

export type JsonSchema = Readonly<Record<string, unknown>>;

/** What a setting may hold. One definition checks it, compiles it and describes it in the JSON Schema. */
export class Shape<T> {
  constructor(
    readonly schema: JsonSchema,
    /** Rejects with a `Refusal`. */
    readonly read: (node: Written, reading: Reading) => Promise<T>,
    /** Present if the setting may be left out. */
    readonly fallback?: { readonly value: T },
  ) {}

  optional(): Shape<T | undefined> {
    return new Shape<T | undefined>(this.schema, this.read, { value: undefined });
  }

  or(value: T): Shape<T> {
    const schema = typeof value === 'object' ? this.schema : { ...this.schema, default: value };
    return new Shape(schema, this.read, { value });
  }

  about(description: string): Shape<T> {
    return new Shape({ description, ...this.schema }, this.read, this.fallback);
  }

  /** What `change` throws is reported at the setting. */
  map<R>(change: (value: T, reading: Reading, node: Written) => Awaitable<R>): Shape<R> {
    return new Shape(this.schema, async (node, reading) => {
      const value = await this.read(node, reading);
      return blaming(node.span, () => change(value, reading, node));
    });
  }
}

export type Shapes = Readonly<Record<string, Shape<unknown>>>;
export type ValueOf<S> = S extends Shape<infer T> ? T : never;
export type ValuesOf<S extends Shapes> = { readonly [Key in keyof S]: ValueOf<S[Key]> };

export async function blaming<T>(span: Span, work: () => Awaitable<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return refuse(
      'invalid-setting',
      messageOf(error).replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()),
      span,
    );
  }
}

/** Does the tasks in order, goes on after a refusal, and then refuses with all the diagnostics. */
export async function inTurn<T>(tasks: readonly (() => Awaitable<T>)[]): Promise<T[]> {
  const results: T[] = [];
  const found: (readonly Diagnostic[])[] = [];
  for (const task of tasks) {
    try {
      results.push(await task());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      found.push(error.diagnostics);
    }
  }
  if (found.length > 0) throw new Refusal(found.flat());
  return results;
}

/** A single item may stand for a list of one. */
export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return new Shape({ anyOf: [{ type: 'array', items: item.schema }, item.schema] }, (node, reading) =>
    inTurn(itemsOf(node).map((each) => () => item.read(each, reading))),
  );
}

function itemsOf(node: Written): readonly Written[] {
  return node.kind === 'list' ? node.items : [node];
}

/** Pairs in their order. A list of maps lets a key come twice. */
export function pairsOf<K, V>(key: Shape<K>, value: Shape<V>): Shape<(readonly [K, V])[]> {
  const map = { type: 'object', additionalProperties: value.schema };
  return new Shape({ anyOf: [map, { type: 'array', items: map }] }, (node, reading) =>
    inTurn(
      itemsOf(node)
        .flatMap((item) => asMap(item, '"key: value"').entries)
        .map(([name, written]) => async () => {
          const pair = await inTurn<K | V>([() => key.read(name, reading), () => value.read(written, reading)]);
          return pair as [K, V];
        }),
    ),
  );
}

export function asMap(node: Written, example: string): WrittenMap {
  if (node.kind === 'map') return node;
  if (isBlank(node)) return { kind: 'map', entries: [], span: node.span };
  const hint = node.kind === 'scalar' ? pastingHint(node.text) : undefined;
  return refuse('invalid-setting', `Expected lines such as ${example}`, node.span, hint);
}

export function objectSchema(shapes: Shapes): JsonSchema {
  const members = Object.entries(shapes);
  return {
    type: 'object',
    properties: Object.fromEntries(members.map(([key, { schema }]) => [key, schema])),
    required: members.filter(([, { fallback }]) => !fallback).map(([key]) => key),
    additionalProperties: false,
  };
}

/** Named settings. The value of `main` may be written in place of them all. */
export function group<const S extends Shapes>(shapes: S, main?: keyof S & string): Shape<ValuesOf<S>> {
  const keys = Object.keys(shapes);
  const short = main === undefined ? undefined : shapes[main];
  const shortTakesMap = JSON.stringify(short?.schema ?? {}).includes('"object"');
  const isShort = (node: Written): boolean =>
    node.kind === 'map' ? shortTakesMap && !keys.some((key) => entryOf(node, key)) : !!short && !isBlank(node);

  const schema = short ? { anyOf: [objectSchema(shapes), short.schema] } : objectSchema(shapes);
  return new Shape(schema, async (node, reading) => {
    const given = isShort(node) ? [] : asMap(node, `"${keys[0]}: …"`).entries;
    const unknown = given.map(([key]) => key).filter(({ text }) => !keys.includes(text));
    const refusals = unknown.map(({ text, span }) => () => {
      return refuse('unknown-key', `Unknown key "${text}"`, span, guessOrList(text, keys, 'The keys here are'));
    });
    const members = Object.entries(shapes).map(([key, shape]) => async () => {
      const written = key === main && isShort(node) ? node : entryOf(node, key)?.[1];
      if (written && !(shape.fallback && isBlank(written))) return [key, await shape.read(written, reading)];
      if (shape.fallback) return [key, shape.fallback.value];
      // A misspelt key is the likely cause, and is reported already.
      if (unknown.length > 0) throw new Refusal([]);
      return refuse('missing-key', `"${key}" is missing`, given[0]?.[0].span ?? node.span);
    });
    return Object.fromEntries(await inTurn([...refusals, ...members]));
  });
}

/** The long form of a setting, or a short one that is a map of field paths. */
export function orByPath<T>(long: Shape<T>, byPath: Shape<T>): Shape<T> {
  return new Shape({ anyOf: [long.schema, byPath.schema] }, (node, reading) => {
    const isByPath = node.kind === 'map' && /^[/[]/.test(node.entries[0]?.[0].text ?? '');
    return (isByPath ? byPath : long).read(node, reading);
  });
}
