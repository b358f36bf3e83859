import { createHash } from 'node:crypto';
import { ArgumentError, scalar } from '../../sdk/index.js';
import { alsoNamed } from './family.js';

/** One overload for a text, as UTF-8, and one for bytes. */
function ofBytes(
  name: string,
  description: string,
  returns: 'string' | 'long',
  result: unknown,
  call: (bytes: Buffer) => string | number,
) {
  return (['string', 'bytes'] as const).map((type) =>
    scalar({
      name,
      description,
      params: { value: type },
      returns,
      examples: [{ args: [type === 'string' ? 'é' : Uint8Array.of(0xc3, 0xa9)], result }],
      call: (value) => call(Buffer.from(value)),
    }),
  );
}

function digest(name: string, result: string) {
  return ofBytes(name, `The ${name.toUpperCase()} digest, in hexadecimal.`, 'string', result, (bytes) =>
    createHash(name).update(bytes).digest('hex'),
  );
}

export const encodings = [
  ...digest('md5', '66ddcd97cfdeabb2f6fb8a999b4bc76f'),
  ...digest('sha1', 'bf15be717ac1b080b4f1c456692825891ff5073d'),
  ...digest('sha256', '4a99557e4033c3539de2eb65472017cad5f9557f7a0625a09f1c3f6e2ba69c4c'),
  ...alsoNamed(
    'lengthb',
    ...ofBytes('octet_length', 'How many bytes a value has.', 'long', 2, (bytes) => bytes.length),
  ),
  ...ofBytes('hex', 'Bytes in hexadecimal.', 'string', 'C3A9', (bytes) => bytes.toString('hex').toUpperCase()),
  ...ofBytes('base64', 'Bytes in Base64.', 'string', 'w6k=', (bytes) => bytes.toString('base64')),
  scalar({
    name: 'unbase64',
    description: 'The bytes that a Base64 text stands for.',
    params: { text: 'string' },
    returns: 'bytes',
    examples: [{ args: ['w6k='], result: Uint8Array.of(0xc3, 0xa9) }],
    call(text) {
      if (!/^[\w+/\s-]*(?:=\s*){0,2}$/.test(text)) throw new ArgumentError('text', 'is not Base64');
      return new Uint8Array(Buffer.from(text, 'base64'));
    },
  }),
  scalar({
    name: 'ascii',
    description: 'The code point of the first character, or 0 for an empty text.',
    params: { text: 'string' },
    returns: 'int',
    examples: [{ args: ['A'], result: 65 }],
    call: (text) => text.codePointAt(0) ?? 0,
  }),
  scalar({
    name: 'chr',
    description: 'The character with a code point.',
    params: { code: 'long' },
    returns: 'string',
    examples: [{ args: [65], result: 'A' }],
    call: (code) => String.fromCodePoint(code),
  }),
  scalar({
    name: 'uuid',
    description: 'A new random UUID.',
    returns: 'string',
    deterministic: false,
    params: {},
    call: () => crypto.randomUUID(),
  }),
];
