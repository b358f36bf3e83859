import {
  type Argument,
  ArgumentError,
  type Columns,
  Decimal,
  describeValue,
  type Type,
  ValueError,
} from '../../sdk/index.js';
import { DAY } from '../shared/time/calendar.js';
import type { Mode, Variable } from './wire.js';

const MODES: Partial<Record<Type, Mode>> = {
  bool: 'logical',
  byte: 'integer',
  short: 'integer',
  int: 'integer',
  long: 'double',
  float: 'double',
  double: 'double',
  decimal: 'double',
  string: 'character',
  date: 'date',
  timestamp: 'timestamp',
};

const OUTPUT_TYPES = ['int', 'long', 'float', 'double', 'string', 'bool'] as const;
type OutputType = (typeof OUTPUT_TYPES)[number];

const R_INTEGER_NA = -(2 ** 31);

export interface Input {
  readonly name: string;
  /** Absent if only the values tell, as in a pipeline. */
  readonly mode: Mode | undefined;
}

export function inputFor({ field, type }: Argument): Input {
  if (!field)
    throw new ArgumentError('attributes', 'must be plain attributes, since their names become the R variables');
  const mode = MODES[type];
  if (!mode && type !== 'any')
    throw new ArgumentError('attributes', `cannot include ${field.name}: R gets no values of type ${type}`);
  return { name: field.name, mode };
}

export function variableOf({ name, mode: declared }: Input, values: readonly unknown[]): Variable {
  const modes = new Set(declared ? [declared] : values.flatMap((value) => (value === null ? [] : modeOf(name, value))));
  if (modes.size > 1) throw new ValueError(`${name} has values of several types, which no R vector can hold`);
  const [mode = 'logical'] = modes;
  return { name, mode, values: values.map((value) => toR({ name, mode }, value)) };
}

function modeOf(name: string, value: unknown): Mode {
  if (typeof value === 'string') return 'character';
  if (typeof value === 'boolean') return 'logical';
  if (value instanceof Date) return 'timestamp';
  if (typeof value !== 'object' || Decimal.isDecimal(value)) return 'double';
  throw new ValueError(`${name} is ${describeValue(value)}, but R gets only numbers, texts, bools and dates`);
}

/** Refuses what R would silently change. */
function toR({ name, mode }: Input, value: unknown): string | number | null {
  if (value === null) return null;
  if (typeof value === 'string') {
    if (value.includes('\0')) throw new ValueError(`${name} has a NUL character, which no R string can hold`);
    return value;
  }
  if (typeof value === 'bigint' || (mode === 'integer' && value === R_INTEGER_NA)) {
    throw new ValueError(`${name} is ${value}, which R cannot hold exactly`);
  }
  if (mode === 'date') return Number(value) / DAY;
  return mode === 'timestamp' ? Number(value) / 1000 : Number(value);
}

/** Reads a list such as `total long, mean double`. */
export function parseOutputs(text: string): Columns & Readonly<Record<string, OutputType>> {
  const outputs = new Map<string, OutputType>();
  for (const item of text.split(',')) {
    const [, name = '', written = ''] = /^([\p{L}_][\p{L}\p{N}_.]*)\s+(\w+)$/u.exec(item.trim()) ?? [];
    const type = OUTPUT_TYPES.find((each) => each === written.toLowerCase());
    if (!type) {
      const wanted = `must give a name and one of ${OUTPUT_TYPES.join(', ')} for each`;
      throw new ArgumentError('outputs', `${wanted}, not ${describeValue(item.trim())}`);
    }
    if (outputs.has(name)) throw new ArgumentError('outputs', `has ${name} twice`);
    outputs.set(name, type);
  }
  return Object.fromEntries(outputs);
}

/** A fraction for a whole type is left for the engine to refuse. */
export function fromR(type: Type, value: string | number | null): unknown {
  if (typeof value !== 'number') return value;
  if (type === 'bool') return Number.isNaN(value) ? null : value !== 0;
  return type === 'float' ? Math.fround(value) : value;
}
