import { Decimal, describeValue, FormatError, INTEGER_RANGES, type Long, toLong, ValueError } from '../../sdk/index.js';

export const DECIMAL_MARKS = ['.', ','] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const ZERO = 48;
const MINUS = 45;
/** Up to this many digits make an exact double, and dividing one by a power of ten rounds correctly. */
export const EXACT_DIGITS = 15;
export const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Thousands, or the lakhs and crores of India. */
const grouped = (separators: string): string => `[1-9]\\d{0,2}([${separators}'’ \u00a0\u202f])(?:\\d{2,3}\\3)*\\d{3}`;
const spelling = (mark: string, other: string): RegExp =>
  new RegExp(`^([-+−]?)(?=[${mark}]?\\d)(\\d*|${grouped(other)})(?:[${mark}](\\d*))?(e[-+]?\\d+)?$`, 'i');
/** (1.5) and 1.5- */
const ACCOUNTING_NEGATIVE = /^\((.*)\)$|^(.*)-$/;
const SPELLINGS = { '.': spelling('.', ','), ',': spelling(',', '.') };

/** Reads the numbers of one file. A file has one decimal mark, which its first number that has one settles. */
export class NumberReader {
  /** The character code of `mark`, for the short cut. */
  private markCode: number;

  /** @param usual The mark that the kind of file suggests. */
  constructor(
    private mark: DecimalMark | undefined,
    private readonly usual: DecimalMark,
  ) {
    this.markCode = mark?.charCodeAt(0) ?? -1;
  }

  double(text: string, start: number, end: number): number {
    const plain = this.plain(text, start, end, this.markCode);
    if (!Number.isNaN(plain)) return plain;
    const cell = text.slice(start, end);
    if (/^nan$/i.test(cell)) return Number.NaN;
    if (/^[-+]?inf(inity)?$/i.test(cell)) return cell.startsWith('-') ? -Infinity : Infinity;
    const value = Number(this.normalise(cell, 'double'));
    if (!Number.isFinite(value)) throw new ValueError(`${describeValue(cell)} does not fit a double`);
    return value;
  }

  decimal(cell: string): Decimal {
    return new Decimal(this.normalise(cell, 'decimal'));
  }

  long(text: string, start: number, end: number): Long {
    const plain = this.plain(text, start, end, -1);
    return Number.isNaN(plain) ? toLong(this.whole(text.slice(start, end), 'long')) : plain + 0;
  }

  integer(type: keyof typeof INTEGER_RANGES): (text: string, start: number, end: number) => number {
    const [least, greatest] = INTEGER_RANGES[type];
    return (text, start, end) => {
      const plain = this.plain(text, start, end, -1);
      const value = Number.isNaN(plain) ? Number(this.whole(text.slice(start, end), type)) : plain;
      if (value >= least && value <= greatest) return value | 0;
      throw new ValueError(`${describeValue(text.slice(start, end))} does not fit the type ${type}`);
    };
  }

  /** The usual number, read without making a string: a minus, a few digits and perhaps the mark. Otherwise NaN. */
  private plain(text: string, start: number, end: number, markCode: number): number {
    const negative = text.charCodeAt(start) === MINUS;
    const first = negative ? start + 1 : start;
    let digits = 0;
    let markAt = -1;
    for (let index = first; index < end; index++) {
      const code = text.charCodeAt(index);
      if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
      else if (code === markCode && markAt < 0) markAt = index;
      else return Number.NaN;
    }
    const count = end - first - (markAt < 0 ? 0 : 1);
    if (count < 1 || count > EXACT_DIGITS) return Number.NaN;
    const size = markAt < 0 ? digits : digits / (POWERS_OF_TEN[end - markAt - 1] ?? Number.NaN);
    return negative ? -size : size;
  }

  /** An exponent is refused: a spreadsheet that writes 1.23457E+17 has already lost the digits. */
  private whole(cell: string, type: string): bigint {
    const [, digits] = /^(-?\d{1,40})(?:\.0*)?$/.exec(this.normalise(cell, type)) ?? [];
    if (digits === undefined) throw new ValueError(`expected ${type}, got ${describeValue(cell)}`);
    return BigInt(digits);
  }

  /** The number as JavaScript spells it. */
  private normalise(cell: string, type: string): string {
    const withPoint = readWith('.', cell);
    if (withPoint === cell && this.mark === '.') return cell;
    const withComma = readWith(',', cell);
    if (withPoint === withComma) {
      if (withPoint === undefined) throw new ValueError(`expected ${type}, got ${describeValue(cell)}`);
      return withPoint;
    }
    if (this.mark === undefined) {
      this.mark = withPoint && withComma ? this.choose(cell, type) : withPoint ? '.' : ',';
      this.markCode = this.mark.charCodeAt(0);
    }
    const number = this.mark === '.' ? withPoint : withComma;
    if (number !== undefined) return number;
    throw new ValueError(`${describeValue(cell)} is not a number in a file whose decimal mark is "${this.mark}"`);
  }

  /** The mark of a file whose first number of note is like 1,234. In a whole number, the unusual mark groups digits. */
  private choose(cell: string, type: string): DecimalMark {
    const seen = cell.includes('.') ? '.' : ',';
    if (seen === this.usual) return seen;
    if (type !== 'double' && type !== 'decimal') return this.usual;
    throw new FormatError(
      `the "${seen}" in ${describeValue(cell)} may be a decimal mark or separate thousands. ` +
        'Give the decimal mark with --input-option decimal=. or --input-option decimal=,',
    );
  }
}

function readWith(mark: DecimalMark, cell: string): string | undefined {
  const match = SPELLINGS[mark].exec(cell.replace(ACCOUNTING_NEGATIVE, '-$1$2'));
  if (!match) return undefined;
  const [, sign, whole = '', separator, fraction, exponent = ''] = match;
  const digits = separator === undefined ? whole || '0' : whole.replaceAll(separator, '');
  return `${sign === '' || sign === '+' ? '' : '-'}${digits}${fraction ? `.${fraction}` : ''}${exponent}`;
}
