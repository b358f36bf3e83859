import { messageOf, parseJson } from '../../sdk/index.js';
import { HostError } from '../api.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The values of a JSON array or of JSON lines. One value alone may span lines. */
export function parseBody(body: Uint8Array, exactFractions: boolean): unknown[] {
  const text = textOf(body);
  const whole = (fault: (cause: string) => string): unknown => {
    try {
      return parseJson(text, exactFractions);
    } catch (error) {
      throw new HostError('invalid', fault(messageOf(error)));
    }
  };
  if (/^\s*\[/.test(text)) return whole((cause) => `The body is not valid JSON: ${cause}`) as unknown[];
  const values: unknown[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    try {
      if (line.trim() !== '') values.push(parseJson(line, exactFractions));
    } catch (error) {
      return [whole(() => `Line ${index + 1} is not valid JSON: ${messageOf(error)}`)];
    }
  }
  return values;
}

/** Reads all values, or says which one is at fault. */
export function readAll<T>(values: readonly unknown[], read: (value: unknown) => T): T[] {
  return values.map((value, index) => {
    try {
      return read(value);
    } catch (error) {
      throw new HostError('invalid', `Event ${index + 1} of ${values.length}: ${messageOf(error)}`);
    }
  });
}

function textOf(body: Uint8Array): string {
  try {
    return utf8.decode(body);
  } catch {
    throw new HostError('invalid', 'The body is not UTF-8 text');
  }
}
