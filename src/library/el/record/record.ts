import type { FieldPath } from './path.js';
import { copyValue, type Value } from './values.js';

/** Why a record was rejected: what the `record:error…` functions read. */
export interface RecordFailure {
  readonly code: string;
  readonly message: string;
  readonly stage: string;
  readonly stageLabel?: string;
  readonly pipeline?: string;
  readonly stackTrace?: string;
  /** Epoch milliseconds. */
  readonly time: number;
}

/** A nested value and its header. The maps are made when they are first needed, since most records have none. */
export class PipelineRecord {
  attributes: Map<string, string> | undefined = undefined;
  /** By the `text` of each field's path. */
  fieldAttributes: Map<string, Map<string, string>> | undefined = undefined;
  /** The stages that it has passed, joined with `:`. */
  stagesPath: string | undefined = undefined;
  failure: RecordFailure | undefined = undefined;
  /** Set if it was read as text from a file whose decimal mark is, or may be, the comma. */
  decimalCommas: 'used' | 'possible' | undefined = undefined;

  constructor(
    /** The root field, which the record owns. */
    public value: Value,
    readonly id: string = '',
    /** The stage that made it. */
    readonly creator: string = '',
  ) {}

  setAttribute(name: string, text: string): void {
    this.attributes ??= new Map();
    this.attributes.set(name, text);
  }

  fieldAttribute(path: FieldPath, name: string): string | undefined {
    return this.fieldAttributes?.get(path.text)?.get(name);
  }

  setFieldAttribute(path: FieldPath, name: string, text: string): void {
    this.fieldAttributes ??= new Map();
    this.fieldAttributes.set(path.text, (this.fieldAttributes.get(path.text) ?? new Map()).set(name, text));
  }

  /** Moves the attributes of a field and of all that it holds, or with no `to` drops them. Call it before `remove`. */
  moveFieldAttributes(from: FieldPath, to: FieldPath | undefined): void {
    const all = this.fieldAttributes;
    if (!all) return;
    const { length } = from.text;
    const moving = [...all].filter(([path]) => path.startsWith(from.text) && '/['.includes(path.charAt(length)));
    for (const [path] of moving) all.delete(path);
    if (to) for (const [path, attributes] of moving) all.set(to.text + path.slice(length), attributes);
  }

  /** A record that shares no mutable part with this one. Given a `value`, it owns that in place of a copy of the root. */
  copy(value: Value = copyValue(this.value), id = this.id): PipelineRecord {
    const copy = new PipelineRecord(value, id, this.creator);
    copy.attributes = this.attributes && new Map(this.attributes);
    copy.fieldAttributes =
      this.fieldAttributes && new Map(Array.from(this.fieldAttributes, ([path, each]) => [path, new Map(each)]));
    copy.stagesPath = this.stagesPath;
    copy.failure = this.failure;
    copy.decimalCommas = this.decimalCommas;
    return copy;
  }
}
