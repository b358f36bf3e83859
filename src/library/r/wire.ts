import { ValueError } from '../../sdk/index.js';

/** How R holds a variable. */
export type Mode = 'logical' | 'integer' | 'double' | 'character' | 'date' | 'timestamp';

export interface Variable {
  readonly name: string;
  readonly mode: Mode;
  /** Strings in the mode `character`, else numbers. Null is R's NA. */
  readonly values: readonly (string | number | null)[];
}

export function numberBytes(numbers: readonly number[]): Buffer {
  const bytes = Buffer.allocUnsafe(8 * numbers.length);
  for (const [index, number] of numbers.entries()) bytes.writeDoubleLE(number, 8 * index);
  return bytes;
}

function textBytes(texts: readonly string[]): Buffer {
  return Buffer.from(texts.map((text) => `${text}\0`).join(''));
}

/** Values travel as bytes that R reads, and so can never become code. */
export function writeRequest(variables: readonly Variable[]): Buffer {
  const parts = variables.flatMap(({ name, mode, values }) => [
    textBytes([name, mode]),
    numberBytes([values.length]),
    Uint8Array.from(values, (value) => Number(value === null)),
    mode === 'character' ? textBytes(values.map((value) => String(value ?? ''))) : numberBytes(values.map(Number)),
  ]);
  return Buffer.concat([numberBytes([variables.length]), ...parts]);
}

/** Gives the values in a reply, or throws R's error. */
export function readReply(reply: string): (string | number | null)[] {
  const [status, ...words] = reply.split(' ');
  const values = words.map((word) => {
    if (word.startsWith('s')) return Buffer.from(word.slice(1), 'hex').toString();
    return word.startsWith('n') ? Number(word.slice(1).replace('Inf', 'Infinity')) : null;
  });
  if (status === 'error') throw new ValueError(`R: ${String(values[0]).trim()}`);
  return values;
}
