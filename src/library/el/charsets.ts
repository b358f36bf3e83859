import { describeValue, ValueError } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';

/** As in Java, a character that a charset lacks is written as `?`, and bytes that fit none are read as U+FFFD. */
export interface Charset {
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

const decoderFor = (label: string) => new TextDecoder(label, { ignoreBOM: true });
const bigEndian = (text: string): Buffer => Buffer.from(text, 'utf16le').swap16();

const UTF_16: Charset = {
  encode: (text) => bigEndian(text && `\ufeff${text}`),
  decode: (bytes) => new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-16be').decode(bytes),
};

/** Where Java's names mean something other than the web's, or Node can write them itself. */
const KNOWN: readonly (readonly [RegExp, () => Charset])[] = [
  [/^utf-?8$/i, () => ({ encode: (text) => Buffer.from(text), decode: (bytes) => bytes.toString() })],
  [/^utf-?16$/i, () => UTF_16],
  [/^utf-?16be$/i, () => ({ encode: bigEndian, decode: (bytes) => decoderFor('utf-16be').decode(bytes) })],
  [
    /^utf-?16le$/i,
    () => ({ encode: (text) => Buffer.from(text, 'utf16le'), decode: (bytes) => bytes.toString('utf16le') }),
  ],
  [/^(iso[-_]?8859[-_]1|latin1)$/i, () => singleByte((byte) => String.fromCharCode(byte))],
  [/^(us-)?ascii$/i, () => singleByte((byte) => (byte < 0x80 ? String.fromCharCode(byte) : '\ufffd'))],
];

function singleByte(characterOf: (byte: number) => string): Charset {
  const characters = Array.from({ length: 256 }, (_, byte) => characterOf(byte));
  const bytes = new Map(characters.map((character, byte) => [character, byte]));
  bytes.delete('\ufffd');
  return {
    encode: (text) => Buffer.from(Array.from(text, (character) => bytes.get(character) ?? 0x3f)),
    decode: (encoded) => Array.from(encoded, (byte) => characters[byte]).join(''),
  };
}

function webCharset(name: string): Charset {
  const decoder = decoderFor(name);
  // Unless it streams, Node 20 reads windows-1252 as Latin-1.
  const decode = (bytes: Uint8Array): string => decoder.decode(bytes, { stream: true }) + decoder.decode();
  if (/^(windows|iso-8859|koi8|ibm|mac)/.test(decoder.encoding))
    return singleByte((byte) => decode(Uint8Array.of(byte)));
  return {
    decode,
    encode() {
      throw new ValueError(`${describeValue(name)} can be read, but not written`);
    },
  };
}

export const charsetOf: (name: string) => Charset = cached((name) => {
  try {
    return KNOWN.find(([spelling]) => spelling.test(name))?.[1]() ?? webCharset(name);
  } catch {
    throw new ValueError(`${describeValue(name)} is not a charset: write one such as UTF-8 or ISO-8859-1`);
  }
});
