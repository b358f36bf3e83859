import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { reasonOf } from '../../catalog/file-errors.js';
import { makeFolder } from '../../connectors/file/folders.js';
import { UNFINISHED, writeDurably } from '../../host/store/files.js';
import { ApiError } from '../errors.js';
import { lockFolder } from './lock.js';

const FORMAT_VERSION = 1;
const MARKER = 'millrace.json';
const AREAS = ['apps', 'bundles', 'locks', 'plugins', 'tables', 'temp', 'tokens', 'warehouse'] as const;

/** The absolute path of each part. SQL reaches `tables` alone. */
export type DataFolder = Readonly<Record<(typeof AREAS)[number] | 'root', string>>;

export function layoutOf(folder: string): DataFolder {
  const root = path.resolve(folder);
  return { root, ...Object.fromEntries(AREAS.map((area) => [area, path.join(root, area)])) } as DataFolder;
}

/** Makes the folder if need be, and holds it against other servers until `unlock`. */
export async function openDataFolder(given: string): Promise<{ folder: DataFolder; unlock(): void }> {
  const folder = layoutOf(given);
  const marker = path.join(folder.root, MARKER);
  try {
    makeFolder(folder.root, 0o700);
    if (existsSync(marker)) checkFormat(marker);
    else await adopt(folder, marker);
    for (const area of AREAS) makeFolder(folder[area], 0o700);
    const unlock = await lockFolder(folder);
    for (const name of readdirSync(folder.temp)) rmSync(path.join(folder.temp, name), { recursive: true, force: true });
    return { folder, unlock };
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError('storage', `Cannot use the data folder ${folder.root}: ${reasonOf(error)}`);
  }
}

/** The server deletes what it does not know in some of its areas, so it takes over none that has someone's files. */
async function adopt(folder: DataFolder, marker: string): Promise<void> {
  const taken = [folder.apps, folder.bundles, folder.locks, folder.temp].find(
    (area) => existsSync(area) && readdirSync(area).length > 0,
  );
  if (taken)
    throw new ApiError(
      'conflict',
      `${taken} has files, but there is no ${MARKER} beside it. Give an empty data folder`,
    );
  const isEmpty = readdirSync(folder.root).every((name) => name === MARKER + UNFINISHED);
  if (isEmpty) writeFileSync(path.join(folder.root, '.gitignore'), '*\n');
  await writeJson(marker, { format: FORMAT_VERSION });
}

function checkFormat(marker: string): void {
  const format = readJson<{ format?: unknown } | null>(marker)?.format;
  if (typeof format !== 'number') throw new ApiError('damaged', `${marker} is damaged: it names no format`);
  if (format > FORMAT_VERSION) {
    const versions = `format version ${format}, and this Millrace reads up to version ${FORMAT_VERSION}`;
    throw new ApiError('conflict', `${path.dirname(marker)} has ${versions}. Upgrade Millrace`);
  }
}

export function readJson<T>(file: string): T {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new ApiError('damaged', `Cannot read ${file}: ${reasonOf(error)}. Restore it from a back-up`);
  }
}

export function writeJson(file: string, value: unknown): Promise<void> {
  return writeDurably(file, [Buffer.from(`${JSON.stringify(value)}\n`)]);
}
