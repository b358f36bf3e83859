import { convert, type DataType, isNumberType, type Value } from './values.js';
import type { Element } from './xml.js';

/** The values of all fields for the row being scored. */
export class Frame {
  readonly values: Value[];
  /** The same values for arithmetic, with NaN for what is missing or a text. */
  readonly numbers: Float64Array;

  constructor(size: number) {
    this.values = new Array(size).fill(null);
    this.numbers = new Float64Array(size).fill(Number.NaN);
  }

  get(slot: number): Value {
    return this.values[slot] as Value;
  }

  number(slot: number): number {
    return this.numbers[slot] as number;
  }

  set(slot: number, value: Value): void {
    this.values[slot] = Number.isNaN(value) ? null : value;
    this.numbers[slot] = value === null || typeof value === 'string' ? Number.NaN : Number(value);
  }
}

export interface Field {
  readonly slot: number;
  /** Absent if only the value can tell. */
  readonly type: DataType | undefined;
  /** The values of an ordinal field, from least to greatest. */
  readonly order?: readonly Value[] | undefined;
}

export type Step = (frame: Frame) => void;

/** What all models of a file share. */
export class Layout {
  size = 0;
  /** The categories that models predict. Probabilities are listed in this order, and the first wins a tie. */
  readonly labels: string[] = [];
  readonly functions = new Map<string, Element>();

  constructor(
    readonly dictionary: ReadonlyMap<string, Element>,
    private readonly targetType: DataType | undefined,
  ) {}

  /** The position of a category. For a numeric target, `1` and `1.0` are one. */
  labelIndex(text: string): number {
    const isText = !isNumberType(this.targetType) && this.targetType !== 'boolean';
    const label = isText ? text : String(convert(text, isNumberType(this.targetType) ? 'double' : 'boolean') ?? text);
    const index = this.labels.indexOf(label);
    return index >= 0 ? index : this.labels.push(label) - 1;
  }
}

/** The fields that a model or a function can name. */
export class Scope {
  /** What computes this scope's own fields, in order. */
  readonly steps: Step[] = [];
  private readonly fields = new Map<string, Field | (() => Field)>();
  private readonly definitions = new Map<string, Element>();

  constructor(
    readonly layout: Layout,
    private readonly parent?: Scope,
  ) {}

  define(name: string, type: DataType | undefined, order?: readonly Value[]): Field {
    return this.alias(name, { slot: this.layout.size++, type, order });
  }

  alias(name: string, field: Field): Field {
    this.fields.set(name, field);
    return field;
  }

  /** A field that is compiled, and computed for each row, only if something names it. */
  defer(element: Element, compile: () => Field): void {
    const name = element.required('name');
    element.skip();
    this.definitions.set(name, element);
    this.fields.set(name, () => {
      this.fields.set(name, () => this.parent?.find(name) ?? element.fail(`"${name}" is defined by itself`));
      return compile();
    });
  }

  /** The `<DerivedField>` of this name, which is not compiled for the asking. */
  definitionOf(name: string): Element | undefined {
    return this.definitions.get(name) ?? this.parent?.definitionOf(name);
  }

  has(name: string): boolean {
    return this.fields.has(name);
  }

  find(name: string): Field | undefined {
    const field = this.fields.get(name);
    return typeof field === 'function' ? field() : (field ?? this.parent?.find(name));
  }

  /** The field that an attribute names. */
  field(element: Element, attribute = 'field'): Field {
    const name = element.required(attribute);
    return this.find(name) ?? element.fail(`names "${name}", which is neither an input nor a derived field`);
  }

  /** The slot of a field that is used in arithmetic. */
  numberSlot(element: Element, attribute = 'field'): number {
    const { slot, type } = this.field(element, attribute);
    return type === 'string' ? element.fail(`needs a number, but "${element.required(attribute)}" is a text`) : slot;
  }
}
