import { deserialize, serialize } from 'node:v8';
import type { Batch } from '../../plan/relational/table-source.js';
import { isPrimitive } from '../../plan/search.js';
import { Decimal, type Type } from '../../sdk/index.js';
import { pack, unpack } from '../state/packing.js';

interface Codec {
  encode(values: readonly unknown[]): unknown;
  decode(encoded: never): ArrayLike<unknown>;
}

function eachValue<Value, Encoded>(encode: (value: Value) => Encoded, decode: (encoded: Encoded) => Value): Codec {
  return {
    encode: (values) => Array.from(values, (value) => (value === null ? null : encode(value as Value))),
    decode: (encoded: (Encoded | null)[]) => encoded.map((value) => (value === null ? null : decode(value))),
  };
}

const AS_IS: Codec = { encode: (values) => values, decode: (values) => values };
const PACKED: Codec = { encode: pack, decode: (packed) => unpack(packed) as unknown[] };
const TIMES = eachValue(
  (time: Date) => time.getTime(),
  (milliseconds) => new Date(milliseconds),
);
const DECIMALS = eachValue(
  (decimal: Decimal) => decimal.toString(),
  (text) => new Decimal(text),
);

function codecFor(type: Type): Codec {
  if (isPrimitive(type) || type === 'bytes') return AS_IS;
  if (type === 'date' || type === 'timestamp') return TIMES;
  return type === 'decimal' ? DECIMALS : PACKED;
}

/** A batch as bytes, for a temporary file or another thread. They never outlive the process, so they carry no version. */
export function encodeBatch({ length, columns }: Batch, types: readonly Type[]): Uint8Array {
  return serialize([length, types.map((type, index) => codecFor(type).encode(columns[index] as unknown[]))]);
}

export function decodeBatch(bytes: Uint8Array, types: readonly Type[]): Batch {
  const [length, columns] = deserialize(bytes) as [number, never[]];
  return { length, columns: types.map((type, index) => codecFor(type).decode(columns[index] as never)) };
}
