import { createRequire } from 'node:module';
import { Decimal } from '../../sdk/index.js';

type LosslessJson = typeof import('lossless-json');
let lossless: LosslessJson | undefined;

/** A number of 16 digits or more, which a double may not hold. */
const LONG_WHOLE = /(?:^|[:,[])\s*-?\d{16}/;
const LONG_FRACTION = /[\d.]{17}/;

/** `JSON.parse`, but a whole number beyond 2^53 is a bigint and, on request, a fraction too long for a double a Decimal. */
export function parseJson(text: string, exactFractions: boolean): unknown {
  const parsed: unknown = JSON.parse(text);
  if (!LONG_WHOLE.test(text) && !(exactFractions && LONG_FRACTION.test(text))) return parsed;
  lossless ??= createRequire(import.meta.url)('lossless-json') as LosslessJson;
  const { parse, isInteger } = lossless;
  const parseNumber = (digits: string): unknown => {
    const number = Number(digits);
    if (isInteger(digits)) return Number.isSafeInteger(number) ? number : BigInt(digits);
    return exactFractions && LONG_FRACTION.test(digits) ? new Decimal(digits) : number;
  };
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}
