import { ArgumentError, describeValue, scalar } from '../../sdk/index.js';
import { prepared } from '../shared/prepared.js';
import { textToText } from '../shared/shapes.js';
import { charsetOf } from './charsets.js';

const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const ENTITY_FOR = new Map(Object.entries(ENTITIES).map(([name, character]) => [character, `&${name};`]));
/** Markup, and every character that is not plainly printable. */
const XML_SPECIAL = /[<>&"']|[^\t\n\r -~\u0085\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** `least` is the first control character that the version of XML can refer to. */
function escapeXml(text: string, least: number): string {
  return text.replace(XML_SPECIAL, (character) => {
    const code = character.charCodeAt(0);
    return ENTITY_FOR.get(character) ?? (code >= least && code < 0xa0 ? `&#${code};` : '');
  });
}

function unescapeXml(text: string): string {
  return text.replace(
    /&(?:(lt|gt|amp|quot|apos)|#(\d+|[xX][\da-fA-F]+));/g,
    (reference, name?: string, digits?: string) => {
      if (name) return ENTITIES[name] as string;
      const code = Number(`0${digits}`);
      return code <= 0x10ffff ? String.fromCodePoint(code) : reference;
    },
  );
}

const JAVA_ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function unescapeJava(text: string): string {
  return text.replace(/\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|u+\+?(.{0,4})|(.?))/gs, (written, octal, hex, other) => {
    if (octal !== undefined) return String.fromCharCode(Number.parseInt(octal, 8));
    if (hex === undefined) return JAVA_ESCAPES[other] ?? other;
    if (/^[\da-f]{4}$/i.test(hex)) return String.fromCharCode(Number.parseInt(hex, 16));
    throw new ArgumentError('text', `has ${written}, but \\u takes four hexadecimal digits`);
  });
}

function fromBase64(text: string): Buffer {
  return Buffer.from(text.replace(/=.*|[^A-Za-z\d+/_-]/gs, ''), 'base64');
}

function toBase64(bytes: Uint8Array, urlSafe: boolean): string {
  return Buffer.from(bytes).toString(urlSafe ? 'base64url' : 'base64');
}

export const escapes = [
  textToText(
    'str:escapeXML10',
    'A text for XML 1.0, without the control characters that it forbids.',
    ['<a>\u0001', '&lt;a&gt;'],
    (text) => escapeXml(text, 0x7f),
  ),
  textToText(
    'str:escapeXML11',
    'A text for XML 1.1, with references for control characters.',
    ['<\u0001', '&lt;&#1;'],
    (text) => escapeXml(text, 1),
  ),
  textToText('str:unescapeXML', "Reads XML's five entities and numeric references.", ['&lt;&#xe9;', '<é'], unescapeXml),
  textToText(
    'str:unescapeJava',
    'Reads the escapes of a Java string, such as `\\n`.',
    ['a\\tb\\u00e9', 'a\tbé'],
    unescapeJava,
  ),
  scalar({
    name: 'str:urlEncode',
    description: 'A text as an HTML form sends it, with `+` for a space.',
    params: { text: 'string', charset: 'string' },
    returns: 'string',
    examples: [{ args: ['a b/é', 'UTF-8'], result: 'a+b%2F%C3%A9' }],
    setup(site) {
      const charsetFor = prepared(site, 'charset', charsetOf);
      return (text, name) => {
        const charset = charsetFor(name);
        const encode = (run: string): string => charset.encode(run).toString('hex').toUpperCase().replace(/../g, '%$&');
        return text.replace(/[^\w.* -]+/g, encode).replaceAll(' ', '+');
      };
    },
  }),
  scalar({
    name: 'str:urlDecode',
    description: 'The text that an HTML form sent.',
    params: { text: 'string', charset: 'string' },
    returns: 'string',
    examples: [{ args: ['a+b%2F%C3%A9', 'UTF-8'], result: 'a b/é' }],
    setup(site) {
      const charsetFor = prepared(site, 'charset', charsetOf);
      return (text, name) => {
        const charset = charsetFor(name);
        return text.replaceAll('+', ' ').replace(/(?:%[\da-f]{2})+|%/gi, (run) => {
          if (run === '%')
            throw new ArgumentError('text', `has a % without two hexadecimal digits: ${describeValue(text)}`);
          return charset.decode(Buffer.from(run.replaceAll('%', ''), 'hex'));
        });
      };
    },
  }),
  scalar({
    name: 'base64:encodeString',
    description: 'A text in Base64, on one line. The URL-safe form has `-` and `_`, and no padding.',
    params: { text: 'string', urlSafe: 'bool', charset: 'string' },
    returns: 'string',
    examples: [{ args: ['é', false, 'UTF-8'], result: 'w6k=' }],
    setup(site) {
      const charsetFor = prepared(site, 'charset', charsetOf);
      return (text, urlSafe, charset) => toBase64(charsetFor(charset).encode(text), urlSafe);
    },
  }),
  scalar({
    name: 'base64:encodeBytes',
    description: 'Bytes in Base64, on one line.',
    params: { bytes: 'bytes', urlSafe: 'bool' },
    returns: 'string',
    examples: [{ args: [Uint8Array.of(0xfb, 0xff), true], result: '-_8' }],
    call: toBase64,
  }),
  scalar({
    name: 'base64:decodeString',
    description: 'The text that Base64 in either alphabet stands for. Foreign characters are skipped.',
    params: { text: 'string', charset: 'string' },
    returns: 'string',
    examples: [{ args: ['w6k', 'UTF-8'], result: 'é' }],
    setup(site) {
      const charsetFor = prepared(site, 'charset', charsetOf);
      return (text, charset) => charsetFor(charset).decode(fromBase64(text));
    },
  }),
  scalar({
    name: 'base64:decodeBytes',
    description: 'The bytes that Base64 in either alphabet stands for. Foreign characters are skipped.',
    params: { text: 'string' },
    returns: 'bytes',
    examples: [{ args: ['+/8='], result: Uint8Array.of(0xfb, 0xff) }],
    call: (text) => new Uint8Array(fromBase64(text)),
  }),
];
