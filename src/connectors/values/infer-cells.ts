import { FormatError, type OptionsOf, type Type, ValueError } from '../../sdk/index.js';
import type { DateOrder } from './dates.js';
import type { DecimalMark } from './numbers.js';
import { type TextParser, type VALUE_OPTIONS, ValueReader } from './read.js';

type Options = OptionsOf<typeof VALUE_OPTIONS>;

/** What people and programs write for a missing number. It must not turn a column of numbers into text. */
export const PLACEHOLDER = /^(?:#?n\/?a|null|none|nil|missing|unknown|[-–—?.]+|#[a-z/0]+[!?])$/i;
const WHOLE = /^-?(?:0|[1-9]\d{0,14})$/;
/** A number by its characters. Spaces count only before a fraction, and an exponent only with a point or a sign. */
const NUMBER =
  /^[-+−]?(?:[\d.,'’\u00a0\u202f]+|[\d ]+[.,]\d+)(?:(?<=[.,]\d*)e\d+|e[-+]\d+)?$|^[-+]?(?:nan|inf|infinity)$/i;
/** (1.50) and 1.50- */
const ACCOUNTING_FRACTION = /^\((.*[.,]\d+)\)$|^(.*[.,]\d+)-$/;
/** As in 12.5 kg. */
const UNIT_AT_END = /(?<=\d)\s?[\p{L}°][\p{L}/²³]{0,4}$/u;
/** Codes and telephone numbers. */
const CODE = /^[-−]?0\d|^\+\d+$/;
/** More digits than a double keeps, or than any program prints for one. */
const LONG_NUMBER = /^[-+−]?\d{16,}$|^\D*(?:\d[.,]?){21}/;

/** The narrowest type that reads each cell without loss. Null cells have been left out. */
export function typeOfCells(all: readonly string[], options: Options, usualMark?: DecimalMark): Type {
  if (all.length === 0) return 'any';
  if (all.every((cell) => WHOLE.test(cell))) return 'long';
  const cells = [...new Set(all)].map((cell) => cell.trim()).filter((cell) => cell !== '' && !PLACEHOLDER.test(cell));
  if (cells.length === 0) return 'string';
  return candidates(cells, options).find((type) => readsAll(cells, type, options, usualMark) !== false) ?? 'string';
}

function candidates(cells: readonly string[], { decimal }: Options): Type[] {
  if (cells.every((cell) => /^(?:true|false)$/i.test(cell))) return ['bool'];
  const dates: Type[] = cells.every(mayBeDate) ? [cells.some((cell) => cell.includes(':')) ? 'timestamp' : 'date'] : [];
  if (!cells.every(isNumber)) return dates;
  const mayBeFraction = (cell: string): boolean => (decimal ? cell.includes(decimal) : /[.,]/.test(cell));
  const fraction = cells.some((cell) => LONG_NUMBER.test(cell)) ? 'decimal' : 'double';
  return [...(cells.some(mayBeFraction) ? [] : ['long' as const]), fraction, ...dates];
}

function isNumber(cell: string): boolean {
  return NUMBER.test(cell.replace(ACCOUNTING_FRACTION, '$1$2')) && !CODE.test(cell);
}

/** The cell that keeps a column from being one of numbers, if the user is likely to take it for one. */
export function spoiler(cells: readonly string[]): string | undefined {
  const [unit = ''] = UNIT_AT_END.exec(cells[0] ?? '') ?? [];
  const sample = cells.slice(0, 1000).map((cell) =>
    (cell.endsWith(unit) ? cell.slice(0, cell.length - unit.length) : cell)
      .normalize('NFKC')
      .replace(/\p{Sc}|%/gu, '')
      .trim(),
  );
  if (2 * sample.filter(isNumber).length <= sample.length || cells.some((cell) => /^0\d+$|^\+\d+$/.test(cell)))
    return undefined;
  return cells.find((cell) => !isNumber(cell.trim()) && !PLACEHOLDER.test(cell) && cell.trim() !== '');
}

function mayBeDate(cell: string): boolean {
  return /(?<!\d)[12]\d{3}(?!\d)/.test(cell) && /\d\D+\d/.test(cell);
}

/** Undefined if the cells can be read in two ways. The reader then asks the user, if a query needs the column. */
function readsAll(cells: readonly string[], type: Type, options: Options, usual?: DecimalMark): boolean | undefined {
  const parse = new ValueReader(options, usual).text(type);
  let isClear = true;
  for (const cell of cells) {
    try {
      parse(cell, 0, cell.length);
    } catch (error) {
      if (!(error instanceof FormatError)) return false;
      isClear = false;
    }
  }
  return isClear || undefined;
}

/** The mark of the numbers that can have only one, if they agree. */
export function decimalMarkOf(cells: readonly string[]): DecimalMark | undefined {
  const point = cells.some((cell) => /^-?(?:[\d,]*\.(?:\d\d?|\d{4,})|0\.\d+|\d[\d,]{3,}\.\d+)$/.test(cell));
  const comma = cells.some((cell) => /^-?(?:[\d.]*,(?:\d\d?|\d{4,})|0,\d+|\d[\d.]{3,},\d+)$/.test(cell));
  return point === comma ? undefined : point ? '.' : ',';
}

/** The one order in which all of these dates can be read, if there is just one. */
export function dateOrderOf(cells: readonly string[]): DateOrder | undefined {
  const unclear = cells.filter((cell) => /^\d\d?\D+\d\d?\D/.test(cell));
  const orders = (['dmy', 'mdy'] as const).filter((order) => readsAll(unclear, 'timestamp', { 'date-order': order }));
  return orders.length === 1 ? orders[0] : undefined;
}

const ZERO = 48;
const MINUS = 45;
const PLUS = 43;

/** A parser for an inferred type. It refuses what would have given the column another type, had it come sooner. */
export function wary(parse: TextParser, type: Type): TextParser {
  const refuse = (cell: string): never => {
    throw new ValueError(`expected ${type}, got ${JSON.stringify(cell)}`);
  };
  const unless = (doubt: RegExp): TextParser => {
    return (text, start, end) =>
      doubt.test(text.slice(start, end)) ? refuse(text.slice(start, end)) : parse(text, start, end);
  };
  if (type === 'bool') return unless(/^(?!true$|false$)/i);
  if (type === 'date' || type === 'timestamp') return unless(/^-?\d+$/);
  if (type !== 'long' && type !== 'double' && type !== 'decimal') return parse;
  const checked = unless(type === 'double' ? new RegExp(`${CODE.source}|${LONG_NUMBER.source}`) : CODE);
  return (text, start, end) => {
    const first = text.charCodeAt(start);
    const lead = first === MINUS ? text.charCodeAt(start + 1) : first;
    return (lead === ZERO || lead === PLUS || end - start > 15 ? checked : parse)(text, start, end);
  };
}
