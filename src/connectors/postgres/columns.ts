import { checkerFor, Decimal, describeValue, type Field, type SimpleType, type Type } from '../../sdk/index.js';
import { blame, ValueReader } from '../values/read.js';
import { textSpeller } from '../values/write.js';

/** How values of one type travel to and from PostgreSQL, which is always as text. */
interface Codec {
  /** The type of a new column, and in which values are compared. */
  readonly sql: string;
  /** The types of existing columns that it can use. Absent if it can use any. */
  readonly accepts?: readonly string[];
  /** The SQL that gives the text which `parse` takes, if the value's own text will not do. */
  select?(column: string): string;
  parse(text: string): unknown;
  spell(value: never): string;
}

const INTEGERS = ['smallint', 'integer', 'bigint'];
const NUMBERS = [...INTEGERS, 'numeric', 'real', 'double precision'];
const TIMES = ['date', 'timestamp without time zone', 'timestamp with time zone'];

const integer = (sql: string): Codec => ({ sql, accepts: INTEGERS, parse: BigInt, spell: String });

const fraction = (sql: string): Codec => ({
  sql,
  accepts: NUMBERS,
  parse: Number,
  spell: (value: number) => (Object.is(value, -0) ? '-0' : String(value)),
});

const time = (sql: string): Codec => ({
  sql,
  accepts: TIMES,
  select: (column) => `floor(extract(epoch FROM ${column}) * 1000)`,
  parse: (text) => new Date(Number(text)),
  spell(value: Date) {
    const year = value.getUTCFullYear();
    const rest = value.toISOString().slice(-20);
    return `${String(year > 0 ? year : 1 - year).padStart(4, '0')}${rest}${year > 0 ? '' : ' BC'}`;
  },
});

/** PostgreSQL refuses the first, and UTF-8 cannot say the second. */
export function isStorable(text: string): boolean {
  return !/[\0\p{Surrogate}]/u.test(text);
}

const CODECS: Partial<Record<SimpleType, Codec>> = {
  bool: { sql: 'boolean', accepts: ['boolean'], parse: (text) => text === 't', spell: String },
  byte: integer('smallint'),
  short: integer('smallint'),
  int: integer('integer'),
  long: integer('bigint'),
  float: fraction('real'),
  double: fraction('double precision'),
  decimal: { sql: 'numeric', accepts: [...INTEGERS, 'numeric'], parse: (text) => new Decimal(text), spell: String },
  string: {
    sql: 'text',
    parse: String,
    spell(text: string) {
      if (isStorable(text)) return text;
      throw new Error(`PostgreSQL cannot hold ${describeValue(text)}, which has a NUL or half a character`);
    },
  },
  bytes: {
    sql: 'bytea',
    accepts: ['bytea'],
    select: (column) => `encode(${column}, 'hex')`,
    parse: (text) => new Uint8Array(Buffer.from(text, 'hex')),
    spell: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString('hex')}`,
  },
  date: time('date'),
  timestamp: time('timestamp with time zone'),
};

export function codecFor(type: Type): Codec {
  const simple = CODECS[type as SimpleType];
  if (simple) return simple;
  const parse = new ValueReader({}).text(type);
  return {
    sql: 'json',
    accepts: ['json', 'jsonb'],
    parse: (text) => parse(text, 0, text.length),
    spell: textSpeller(type),
  };
}

/** A field, and the column that holds it. */
export class Column {
  /** The column in the field's own type, so that a condition sees the value that the engine will get. */
  readonly value: string;
  readonly select: string;
  private readonly codec: Codec;
  private readonly check: (value: unknown) => unknown;

  constructor(
    readonly field: Field,
    /** Quoted. */
    readonly name: string,
    /** As the database spells it, without a length. */
    readonly sqlType: string,
  ) {
    this.codec = codecFor(field.type);
    this.check = checkerFor(field.type);
    const { sql, accepts, select } = this.codec;
    if (accepts && !accepts.includes(sqlType))
      throw new Error(`column ${name} is of type ${sqlType}, which cannot hold values of type ${field.type}`);
    this.value = sqlType === sql || accepts === INTEGERS ? `t.${name}` : `t.${name}::${sql}`;
    this.select = select?.(this.value) ?? this.value;
  }

  parse(text: string | null): unknown {
    return text === null ? null : this.blaming(() => this.check(this.codec.parse(text)));
  }

  spell(value: unknown): string | null {
    return value === null ? null : this.blaming(() => this.codec.spell(value as never));
  }

  private blaming<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw blame(this.field.name, error);
    }
  }
}
