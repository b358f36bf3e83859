import { scalar } from 'millrace/sdk';

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Two overloads of one name: for text, and for bytes that hold UTF-8. */
function caseChanger(name: string, change: (text: string) => string, [before, after]: [string, string]) {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  return [
    scalar({
      name,
      description: `The text in the case of "${after}".`,
      params: { text: 'string' },
      returns: 'string',
      examples: [{ args: [before], result: after }],
      call: change,
    }),
    scalar({
      name,
      description: `The UTF-8 text in the case of "${after}". Other bytes are an error.`,
      params: { text: 'bytes' },
      returns: 'bytes',
      examples: [{ args: [encode(before)], result: encode(after) }],
      call: (bytes) => encode(change(decoder.decode(bytes))),
    }),
  ];
}

export const toUpper = caseChanger('toUpper', (text) => text.toUpperCase(), ['Café', 'CAFÉ']);
export const toLower = caseChanger('toLower', (text) => text.toLowerCase(), ['Café', 'café']);
