import { createRequire } from 'node:module';
import { Decimal, messageOf, ValueError } from '../../sdk/index.js';

type LosslessJson = typeof import('lossless-json');
let lossless: LosslessJson | undefined;

/** A number of 16 digits or more, which a double may not hold. */
const LONG_WHOLE = /(?:^|[:,[])\s*-?\d{16}/;
const LONG_FRACTION = /[\d.]{17}/;
/** Python writes NaN and Infinity bare, which JSON does not allow. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\.)*"?|NaN|-?Infinity/g;

/** `JSON.parse`, but a whole number beyond 2^53 is a bigint and, on request, a fraction too long for a double a Decimal. */
export function parseJson(text: string, exactFractions: boolean): unknown {
  try {
    return parseExactly(text, exactFractions);
  } catch (error) {
    const quoted = text.replace(STRING_OR_NON_FINITE, (token) => (token.startsWith('"') ? token : `"${token}"`));
    if (quoted === text) throw new ValueError(messageOf(error).replace(/\s+/g, ' '));
    return parseExactly(quoted, exactFractions);
  }
}

function parseExactly(text: string, exactFractions: boolean): unknown {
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
