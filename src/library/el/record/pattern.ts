import { childOf, FieldPath, type Step } from './path.js';
import { malformedPath, parseSegments, type Segment } from './path-syntax.js';
import type { PipelineRecord } from './record.js';
import { entriesOf, type FieldMap, isMap, type Value } from './values.js';

/** A field of a record, as it was when it was found. It is what the `f:` functions read. */
export interface FoundField {
  readonly path: FieldPath;
  readonly value: Value;
}

export type FieldFilter = (record: PipelineRecord, field: FoundField) => boolean;

export interface WrittenName {
  readonly name: string;
  readonly hasWildcards: boolean;
}

/** The further names of a map that a part of a path stands for, given those that it finds as it is written. */
export type NameFinder = (map: FieldMap, exact: readonly string[]) => readonly string[];

export type OtherNames = (written: WrittenName, depth: number) => NameFinder | undefined;

type Narrowing = (field: FoundField, record: PipelineRecord) => FoundField[];

/** The members of a list or map, in order. */
export function childrenOf({ path, value }: FoundField): FoundField[] {
  const entries = Array.isArray(value) ? [...value.entries()] : isMap(value) ? entriesOf(value) : [];
  return entries.map(([step, member]) => ({ path: path.child(step), value: member }));
}

/** A path that may hold wildcards and filters. */
export class FieldPattern {
  /** The one field that it names, if it has neither. */
  readonly exact: FieldPath | undefined;
  private readonly narrowings: readonly Narrowing[];
  private findsOthers = false;

  /** Throws a `ValueError` for a malformed path. `filterFor` gives the test for each `[${…}]`, if they are allowed. */
  constructor(
    readonly text: string,
    filterFor?: (expression: string) => FieldFilter,
    otherNames?: OtherNames,
  ) {
    const segments = parseSegments(text);
    const steps = segments.map(exactStep).filter((step) => step !== undefined);
    this.exact = steps.length === segments.length ? new FieldPath(steps) : undefined;
    this.narrowings = segments.map((segment, depth) => {
      if (segment.kind === 'name') {
        const hasWildcards = exactStep(segment) === undefined;
        const isAny = hasWildcards && segment.name === '*';
        const findOthers = isAny ? undefined : otherNames?.({ name: segment.name, hasWildcards }, depth);
        this.findsOthers ||= findOthers !== undefined;
        if (findOthers) return widened(narrowingFor(segment), findOthers, hasWildcards);
      }
      if (segment.kind !== 'filter') return narrowingFor(segment);
      if (!filterFor) throw malformedPath(text, 'this setting takes no filter');
      const passes = filterFor(segment.expression);
      return (field, record) => (passes(record, field) ? [field] : []);
    });
  }

  /** The fields that exist and match, in the record's order. Throws what a filter throws. */
  find(record: PipelineRecord): FoundField[] {
    if (this.exact) {
      const value = this.exact.get(record);
      if (value !== undefined) return [{ path: this.exact, value }];
      if (!this.findsOthers) return [];
    }
    let found: FoundField[] = [{ path: FieldPath.ROOT, value: record.value }];
    // `flatMap` is slow, and most steps start from one field.
    for (const narrow of this.narrowings)
      found =
        found.length === 1 ? narrow(found[0] as FoundField, record) : found.flatMap((field) => narrow(field, record));
    return found;
  }
}

function exactStep(segment: Segment): Step | undefined {
  if (segment.kind === 'index') return segment.index;
  return segment.kind === 'name' && (segment.quoted || !/[*?]/.test(segment.name)) ? segment.name : undefined;
}

function narrowingFor(segment: Segment): Narrowing {
  const step = exactStep(segment);
  if (step !== undefined) {
    return ({ path, value }) => {
      const child = childOf(value, step);
      return child === undefined ? [] : [{ path: path.child(step), value: child }];
    };
  }
  if (segment.kind !== 'name')
    return (field) => (Array.isArray(field.value) || field.value instanceof Map ? childrenOf(field) : []);
  if (segment.name === '*') return (field) => (isMap(field.value) ? childrenOf(field) : []);
  const source = segment.name.replace(/\W/g, (mark) => {
    if (mark === '*') return '\\w+';
    return mark === '?' ? '\\w' : `\\${mark}`;
  });
  const matcher = new RegExp(`^${source}$`);
  return (field) => (isMap(field.value) ? childrenOf(field).filter(({ path }) => matcher.test(`${path.last}`)) : []);
}

function widened(narrow: Narrowing, findOthers: NameFinder, hasWildcards: boolean): Narrowing {
  return (field, record) => {
    const found = narrow(field, record);
    if (!isMap(field.value) || (found.length > 0 && !hasWildcards)) return found;
    const exact = found.map(({ path }) => path.last as string);
    const others = findOthers(field.value, exact);
    if (others.length === 0) return found;
    const names = new Set([...exact, ...others]);
    return childrenOf(field).filter(({ path }) => names.has(path.last as string));
  };
}
