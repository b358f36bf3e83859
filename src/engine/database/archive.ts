import { createRequire } from 'node:module';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ValueError } from '../../sdk/index.js';

const require = createRequire(import.meta.url);

/** In bytes, once unpacked. */
const LARGEST_ARCHIVE = 256 * 2 ** 20;

const tooLarge = () => new ValueError(`it unpacks to more than ${LARGEST_ARCHIVE / 2 ** 20} MB`);

/** The files of a zip or tar archive. They are unpacked in memory, so their names are never paths. */
export function membersOf(archive: Buffer): Map<string, Uint8Array> {
  const start = archive.toString('latin1', 0, 2);
  if (start === 'PK') return membersOfZip(archive);
  return membersOfTar(start === '\x1f\x8b' ? gunzipped(archive) : archive);
}

function membersOfZip(archive: Buffer): Map<string, Uint8Array> {
  const { unzipSync } = require('fflate') as typeof import('fflate');
  let size = 0;
  const members = unzipSync(archive, {
    filter({ name, originalSize }) {
      size += originalSize;
      if (size > LARGEST_ARCHIVE) throw tooLarge();
      return !name.endsWith('/');
    },
  });
  return new Map(Object.entries(members));
}

/** The tar package would unpack megabytes of gzip in one step, whatever they come to. */
function gunzipped(archive: Buffer): Buffer {
  try {
    return gunzipSync(archive, { maxOutputLength: LARGEST_ARCHIVE });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : error;
  }
}

function membersOfTar(archive: Buffer): Map<string, Uint8Array> {
  if (archive.length > LARGEST_ARCHIVE) throw tooLarge();
  const { Parser } = require('tar') as typeof import('tar');
  const members = new Map<string, Uint8Array>();
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk));
      if (entry.type === 'File')
        entry.on('end', () => members.set(path.posix.normalize(entry.path), Buffer.concat(chunks)));
    },
  });
  parser.end(archive);
  return members;
}
