import { crc32 } from 'node:zlib';
import { HostError } from '../api.js';

/** What is written, and lost, as a whole: a JSON value, and bytes that are kept as they came. */
export interface Frame<Head> {
  readonly head: Head;
  readonly bodies: readonly Uint8Array[];
}

export interface FileKind {
  readonly magic: string;
  readonly noun: string;
}

const VERSION = 1;
/** The magic word and the version. */
export const FILE_HEADER_LENGTH = 8;
/** No UTF-8 text holds these bytes, so a search for the next frame cannot end inside a request. */
const MARKER = Buffer.from([0xff, 0x4d, 0x52, 0xfe]);
/** The marker, the CRC-32 of all that follows it, the length of the JSON, and the length of the bodies. */
const FRAME_HEADER_LENGTH = 16;
const CHECKED_FROM = 8;

export function fileHeader({ magic }: FileKind): Buffer {
  const header = Buffer.alloc(FILE_HEADER_LENGTH, magic);
  header.writeUInt32BE(VERSION, 4);
  return header;
}

export function checkFileHeader(bytes: Buffer, file: string, { magic, noun }: FileKind): void {
  if (bytes.length < FILE_HEADER_LENGTH || bytes.toString('latin1', 0, 4) !== magic)
    throw damaged(file, `it does not start as a ${noun} does`);
  const version = bytes.readUInt32BE(4);
  if (version !== VERSION)
    throw new HostError('damaged', `${file} has format version ${version}, but this Millrace reads only ${VERSION}`);
}

export function damaged(file: string, cause: string): HostError {
  return new HostError(
    'damaged',
    `${file} is damaged: ${cause}. Restore the app's folder from a back-up, or remove the app and deploy it again.`,
  );
}

export function lengthOf(parts: readonly Uint8Array[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

/** The pieces to write, in order. The bodies are not copied. */
export function encodeFrame({ head, bodies }: Frame<unknown>): Uint8Array[] {
  const json = Buffer.from(JSON.stringify([head, bodies.map(({ length }) => length)]));
  const start = Buffer.concat([Buffer.alloc(FRAME_HEADER_LENGTH, MARKER), json]);
  start.writeUInt32BE(json.length, 8);
  start.writeUInt32BE(lengthOf(bodies), 12);
  const filled = bodies.filter(({ length }) => length > 0);
  const checksum = filled.reduce((sum, body) => crc32(body, sum), crc32(start.subarray(CHECKED_FROM)));
  start.writeUInt32BE(checksum, 4);
  return [start, ...filled];
}

/** Undefined unless a whole and sound frame starts here. */
export function frameAt<Head>(bytes: Buffer, start: number): (Frame<Head> & { readonly end: number }) | undefined {
  const jsonStart = start + FRAME_HEADER_LENGTH;
  if (jsonStart > bytes.length || !MARKER.equals(bytes.subarray(start, start + MARKER.length))) return undefined;
  let offset = jsonStart + bytes.readUInt32BE(start + 8);
  const end = offset + bytes.readUInt32BE(start + 12);
  if (end > bytes.length || crc32(bytes.subarray(start + CHECKED_FROM, end)) !== bytes.readUInt32BE(start + 4))
    return undefined;
  const [head, lengths] = JSON.parse(bytes.toString('utf8', jsonStart, offset)) as [Head, number[]];
  const bodies = lengths.map((length) => {
    offset += length;
    return bytes.subarray(offset - length, offset);
  });
  return { head, bodies, end };
}

export function hasFrameAfter(bytes: Buffer, start: number): boolean {
  for (let at = bytes.indexOf(MARKER, start + 1); at >= 0; at = bytes.indexOf(MARKER, at + 1))
    if (frameAt(bytes, at)) return true;
  return false;
}
