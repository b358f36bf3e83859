import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { DefinitionError } from '../../sdk/index.js';
import type { FunctionInfo } from '../describe.js';
import { displayPath } from '../paths.js';

/*
 * A bundle is a header line, a line of JSON (the manifest), and then the listed files' bytes, one after another:
 *
 *   millrace-bundle <format version> <bytes in the manifest's line> <SHA-256 of that line>
 *
 * It is not an archive format because start-up reads the manifest alone, and it is not compressed because zlib's
 * output differs between versions of Node.
 */

const MAGIC = 'millrace-bundle';
const FORMAT_VERSION = 1;
const LONGEST_HEADER = 128;

export const CODE_FILE = 'script.js';
export const MAP_FILE = 'script.js.map';
export const RECIPE_FILE = 'recipe.json';

export interface Contents {
  readonly functions: readonly Pick<FunctionInfo, 'name' | 'kind' | 'signature' | 'description'>[];
  /** The modules that `calljs` can name. */
  readonly modules: readonly string[];
}

export interface Manifest extends Contents {
  readonly files: readonly { readonly path: string; readonly size: number; readonly sha256: string }[];
}

export function encodeBundle(contents: Contents, files: ReadonlyMap<string, Uint8Array>): Uint8Array {
  const listing = [...files].map(([path, bytes]) => ({ path, size: bytes.length, sha256: sha256(bytes) }));
  const manifest = Buffer.from(`${JSON.stringify({ ...contents, files: listing })}\n`);
  const header = Buffer.from(`${MAGIC} ${FORMAT_VERSION} ${manifest.length} ${sha256(manifest)}\n`);
  return Buffer.concat([header, manifest, ...files.values()]);
}

/** True for a file that starts as a bundle does, damaged or not. */
export function isBundle(file: string): boolean {
  return readFileSync(file).toString('latin1', 0, MAGIC.length) === MAGIC;
}

/** Reads and checks the manifest, and that the file is as long as that says. */
export function readManifest(file: string): Manifest {
  const descriptor = openSync(file, 'r');
  const read = (position: number, length: number): Buffer => {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  };
  try {
    const { size } = fstatSync(descriptor);
    const header = parseHeader(file, read(0, LONGEST_HEADER).toString('latin1'));
    const line = read(header.length, Math.min(header.manifestLength, size));
    if (line.length < header.manifestLength) throw damaged(file, 'it is cut short');
    if (sha256(line) !== header.checksum) throw damaged(file, 'its manifest does not match its checksum');
    const manifest: Manifest = JSON.parse(line.toString());
    const expected = header.length + line.length + payloadSize(manifest);
    if (size !== expected) throw damaged(file, `it has ${size} bytes, where its manifest says ${expected}`);
    return manifest;
  } finally {
    closeSync(descriptor);
  }
}

/** Reads all files, and checks each against the manifest. */
export function readFiles(file: string, manifest: Manifest): Map<string, Buffer> {
  const bundle = readFileSync(file);
  let offset = bundle.length - payloadSize(manifest);
  return new Map(
    manifest.files.map(({ path, size, sha256: checksum }) => {
      const bytes = bundle.subarray(offset, offset + size);
      offset += size;
      if (sha256(bytes) !== checksum) throw damaged(file, `${path} in it does not match its checksum`);
      return [path, bytes];
    }),
  );
}

function parseHeader(file: string, start: string): { length: number; manifestLength: number; checksum: string } {
  if (!start.startsWith(`${MAGIC} `)) {
    throw new DefinitionError(
      `${displayPath(file)} is not a Millrace bundle, or its start is damaged. "millrace pack" makes bundles.`,
    );
  }
  const version = Number.parseInt(start.slice(MAGIC.length), 10);
  if (version > FORMAT_VERSION) {
    throw new DefinitionError(
      `${displayPath(file)} has bundle format version ${version}, and this Millrace reads up to version ${FORMAT_VERSION}. Upgrade Millrace.`,
    );
  }
  const [line, length, checksum] = /^\S+ [1-9]\d* (\d+) ([\da-f]{64})\n/.exec(start) ?? [];
  if (line && checksum) return { length: line.length, manifestLength: Number(length), checksum };
  throw damaged(
    file,
    start.includes('\r\n') ? 'its line ends were changed, as if it were text' : 'its header is garbled',
  );
}

function payloadSize({ files }: Manifest): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

function damaged(file: string, cause: string): DefinitionError {
  return new DefinitionError(`${displayPath(file)} is damaged: ${cause}. Copy it or pack it again.`);
}

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
