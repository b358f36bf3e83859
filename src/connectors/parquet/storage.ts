import type { SchemaElement } from 'hyparquet-writer';
import { type Decimal, type Long, structureOf, type TableField, toJson, ValueError } from '../../sdk/index.js';

/** How a column, or a part of one, is stored. */
export interface Storage {
  /** Its part of the schema, parents first. */
  readonly elements: readonly SchemaElement[];
  /** Turns any value, or null, into what hyparquet-writer takes. */
  readonly store: (value: unknown) => unknown;
  /** The paths of the leaves that hold decimals as text. */
  readonly decimalTexts: readonly string[];
}

type Annotation = Omit<SchemaElement, 'name'>;

const MOST_DIGITS = 38;
const DAY = 86_400_000;
const TEXT: Annotation = { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };
const PLAIN = {
  bool: { type: 'BOOLEAN' },
  byte: { type: 'INT32', converted_type: 'INT_8' },
  short: { type: 'INT32', converted_type: 'INT_16' },
  int: { type: 'INT32' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
  string: TEXT,
  bytes: { type: 'BYTE_ARRAY' },
} as const satisfies Record<string, Annotation>;

export function storageOf(field: TableField, parent = '', isRequired = false): Storage {
  const path = parent + field.name;
  const node = (annotation: Annotation, convert?: (value: never) => unknown, children: Storage[] = []): Storage => ({
    elements: [
      { name: field.name, repetition_type: isRequired ? 'REQUIRED' : 'OPTIONAL', ...annotation },
      ...children.flatMap(({ elements }) => elements),
    ],
    store(value) {
      if (value !== null && value !== undefined) return convert ? convert(value as never) : value;
      if (isRequired) throw new ValueError('Parquet cannot hold a map with a null key');
      return null;
    },
    decimalTexts: children.flatMap(({ decimalTexts }) => decimalTexts),
  });
  const repeated = (name: string, ...children: Storage[]): Storage[] => [
    {
      elements: [{ name, repetition_type: 'REPEATED', num_children: children.length }],
      store: () => {},
      decimalTexts: [],
    },
    ...children,
  ];

  const type = structureOf(field.type);
  switch (type.kind) {
    case 'long':
      return node({ type: 'INT64' }, (value: Long) => BigInt(value));
    case 'date':
      return node({ type: 'INT32', converted_type: 'DATE' }, (date: Date) => Math.floor(date.getTime() / DAY));
    case 'timestamp': {
      const logical_type = { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MILLIS' } as const;
      return node({ type: 'INT64', converted_type: 'TIMESTAMP_MILLIS', logical_type }, (time: Date) => BigInt(+time));
    }
    case 'decimal': {
      const { precision = MOST_DIGITS, scale } = field;
      // Parquet's decimals have one scale, and any that was chosen here could lose digits.
      if (scale === undefined || precision > MOST_DIGITS || scale > precision)
        return { ...node(TEXT, String), decimalTexts: [path] };
      const physical: Annotation =
        precision <= 18 ? { type: 'INT64' } : { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 };
      return node({ ...physical, converted_type: 'DECIMAL', precision, scale }, unscaler(precision, scale));
    }
    case 'object':
    case 'any':
      return node({ type: 'BYTE_ARRAY', logical_type: { type: 'JSON' } }, (value) => Buffer.from(toJson(value)));
    case 'array': {
      const element = storageOf({ name: 'element', type: type.element }, `${path}.list.`);
      const convert = (list: unknown[]) => list.map(element.store);
      return node({ converted_type: 'LIST', num_children: 1 }, convert, repeated('list', element));
    }
    case 'map': {
      const key = storageOf({ name: 'key', type: type.key }, `${path}.key_value.`, true);
      const value = storageOf({ name: 'value', type: type.value }, `${path}.key_value.`);
      const convert = (map: Map<unknown, unknown>) =>
        Array.from(map, (entry) => ({ key: key.store(entry[0]), value: value.store(entry[1]) }));
      return node({ converted_type: 'MAP', num_children: 1 }, convert, repeated('key_value', key, value));
    }
    case 'struct': {
      const members = type.fields.map((member) => ({ name: member.name, ...storageOf(member, `${path}.`) }));
      const convert = (struct: Record<string, unknown>) =>
        Object.fromEntries(members.map(({ name, store }) => [name, store(struct[name])]));
      return node({ num_children: members.length }, convert, members);
    }
    default:
      return node(PLAIN[type.kind]);
  }
}

function unscaler(precision: number, scale: number): (value: Decimal) => bigint {
  const limit = 10n ** BigInt(precision);
  return (value) => {
    const digits = BigInt(value.toFixed(scale).replace('.', ''));
    if (digits > -limit && digits < limit) return digits;
    throw new ValueError(`${value} does not fit decimal(${precision},${scale})`);
  };
}
