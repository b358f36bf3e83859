import { malformedPath, parseSegments, spellStep } from './path-syntax.js';
import type { PipelineRecord } from './record.js';
import { isMap, setEntry, type Value } from './values.js';

/** A name in a map, or a position in a list or list-map. */
export type Step = string | number;

/** `undefined` if there is no such field, or `parent` is the wrong kind of value. */
export function childOf(parent: Value | undefined, step: Step): Value | undefined {
  if (typeof step === 'number') {
    if (Array.isArray(parent)) return parent[step];
    return parent instanceof Map ? [...parent.values()][step] : undefined;
  }
  if (!isMap(parent)) return undefined;
  if (parent instanceof Map) return parent.get(step);
  return Object.hasOwn(parent, step) ? parent[step] : undefined;
}

/** The place of one field. Parse it once, when a stage is compiled. */
export class FieldPath {
  static readonly ROOT = new FieldPath([]);
  private spelt: string | undefined;

  constructor(readonly steps: readonly Step[]) {}

  /** Throws a `ValueError` for a malformed path. `*` in a name is literal here; see `FieldPattern`. */
  static parse(text: string): FieldPath {
    return new FieldPath(
      parseSegments(text).map((segment) => {
        if (segment.kind === 'name') return segment.name;
        if (segment.kind === 'index') return segment.index;
        throw malformedPath(text, 'it must name one field here, with no [*] or filter');
      }),
    );
  }

  /** The canonical spelling, which is `''` for the root. */
  get text(): string {
    this.spelt ??= this.steps.map(spellStep).join('');
    return this.spelt;
  }

  get last(): Step | undefined {
    return this.steps.at(-1);
  }

  /** The root is its own parent. */
  get parent(): FieldPath {
    return new FieldPath(this.steps.slice(0, -1));
  }

  child(step: Step): FieldPath {
    return new FieldPath([...this.steps, step]);
  }

  /** The field itself, not a copy, or `undefined` if there is none. */
  get(record: PipelineRecord): Value | undefined {
    return this.follow(record, this.steps.length);
  }

  /**
   * Replaces or adds the field; the index just past the end of a list appends. False if the parent is missing or of the
   * wrong kind. The record then owns `value`. The field's attributes stay.
   */
  set(record: PipelineRecord, value: Value): boolean {
    const { last } = this;
    if (last === undefined) {
      record.value = value;
      return true;
    }
    const parent = this.follow(record, this.steps.length - 1);
    if (Array.isArray(parent)) {
      if (typeof last !== 'number' || last > parent.length) return false;
      parent[last] = value;
      return true;
    }
    const name = nameIn(parent, last);
    if (name === undefined || !isMap(parent)) return false;
    setEntry(parent, name, value);
    return true;
  }

  /** Takes the field out with its attributes, and gives it. Later members of a list move up, so remove last first. */
  remove(record: PipelineRecord): Value | undefined {
    const { last } = this;
    const parent = this.follow(record, this.steps.length - 1);
    const removed = last === undefined ? parent : childOf(parent, last);
    if (removed === undefined) return undefined;
    if (record.fieldAttributes) record.moveFieldAttributes(this, undefined);
    if (last === undefined) record.value = null;
    else if (parent instanceof Map) parent.delete(nameIn(parent, last) as string);
    else if (!Array.isArray(parent)) delete (parent as Record<string, Value>)[last];
    else {
      const index = last as number;
      parent.splice(index, 1);
      for (let later = index; record.fieldAttributes && later < parent.length; later++)
        record.moveFieldAttributes(this.parent.child(later + 1), this.parent.child(later));
    }
    return removed;
  }

  private follow(record: PipelineRecord, count: number): Value | undefined {
    let value: Value | undefined = record.value;
    for (let index = 0; index < count; index++) value = childOf(value, this.steps[index] as Step);
    return value;
  }
}

function nameIn(parent: Value | undefined, step: Step): string | undefined {
  if (typeof step === 'string') return step;
  return parent instanceof Map ? [...parent.keys()][step] : undefined;
}
