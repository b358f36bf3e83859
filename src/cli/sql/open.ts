import { createWriteStream, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setFlagsFromString } from 'node:v8';
import type { Catalog } from '../../catalog/catalog.js';
import { loadProject } from '../../catalog/project.js';
import { OpenDatabase } from '../../engine/database/database.js';
import { listFiles } from '../../engine/database/files/listing.js';
import { DEFAULT_WAREHOUSE } from '../../engine/database/session.js';
import { TableError } from '../../engine/database/table-error.js';
import { formatNamed } from '../../pipeline/files/formats.js';
import { InputFile, STANDARD } from '../../pipeline/files/input-file.js';
import { encodingOf, type ReadFlags } from '../../pipeline/files/rows.js';
import { findOption } from '../../sdk/index.js';
import { CommandError, EXIT } from '../exit.js';
import { refuseOverlap } from '../files/overlap.js';
import { keyValues, labelled, size } from '../flags.js';
import { logger, printMessage } from '../terminal/messages.js';

/** The flags of every command that takes SQL. */
export interface DatabaseFlags extends ReadFlags {
  readonly functions?: readonly string[];
  readonly table?: readonly string[];
  readonly type?: readonly string[];
  readonly warehouse?: string;
  readonly memory?: string;
  readonly workers?: string;
}

/** A table's name defaults to that of its file. */
export function tablesOf(flags: DatabaseFlags): { name: string; path: string }[] {
  return (flags.table ?? []).map(labelled).map(({ name, value }) => {
    const [stem = ''] = path.basename(value).split('.');
    if (name === undefined && !/^[\p{L}\d_]+$/u.test(stem))
      throw new CommandError(`name the table: --table t=${value}`);
    return { name: name ?? stem, path: value };
  });
}

/** Refuses an output that is one of these files, or is in one of these folders or globs. */
export async function refuseOverwrite(inputs: readonly string[], output = STANDARD): Promise<void> {
  // What cannot be listed is for the query to report.
  const listed = (input: string) =>
    listFiles(path.resolve(input)).then(
      ({ files }) => files,
      () => [],
    );
  const files = existsSync(output) ? await Promise.all(inputs.map(listed)) : [];
  refuseOverlap([...inputs, ...files.flat().map((file) => file.path)], [output]);
}

/** The project's functions and warehouse, with the tables of the command line. */
export async function openDatabase(
  flags: DatabaseFlags,
  signal: AbortSignal = new AbortController().signal,
): Promise<OpenDatabase> {
  const { catalog, notices } = await loadProject(process.cwd(), { functions: flags.functions ?? [] });
  for (const notice of notices) printMessage(notice);
  if (flags.workers !== undefined && !/^[1-9]\d{0,2}$/.test(flags.workers))
    throw new CommandError(`--workers takes a number from 1 to 999, not "${flags.workers}"`);
  if (flags.inputFormat !== undefined) formatNamed(catalog, 'extractor', flags.inputFormat);
  // Left to itself, V8 lets garbage grow to several times what is in use, which would defeat the budget.
  if (flags.memory !== undefined) setFlagsFromString('--heap-growing-percent=30');
  const database = new OpenDatabase({
    catalog,
    logger,
    warehouse: flags.warehouse ?? DEFAULT_WAREHOUSE,
    memory: flags.memory === undefined ? undefined : size('--memory', flags.memory),
    workers: flags.workers === undefined ? undefined : Number(flags.workers),
    files: {
      format: flags.inputFormat,
      options: {
        ...inputOptions(catalog, flags),
        ...(flags.encoding !== undefined && { encoding: encodingOf(flags) }),
      },
      types: Object.fromEntries(keyValues('--type', flags.type)),
    },
  });
  for (const table of tablesOf(flags)) {
    await database.register(table.name, await rereadable(table.path, signal)).catch((error) => {
      throw error instanceof TableError ? new CommandError(error.message, EXIT.wrongCall, { cause: error }) : error;
    });
  }
  return database;
}

function inputOptions(catalog: Catalog, flags: ReadFlags): Record<string, string> {
  const written = keyValues('--input-option', flags.inputOption);
  for (const [key] of written) {
    const options = catalog.names(['extractor']).flatMap((name) => formatNamed(catalog, 'extractor', name).options);
    if (findOption(options, key)) continue;
    const known = [...new Set(options.map(({ name }) => name))].join(', ');
    throw new CommandError(`--input-option ${key} is not an option of any format. They have: ${known}`);
  }
  return Object.fromEntries(written);
}

/** A query may read a table more than once, so a pipe is kept in a file until the command ends. */
async function rereadable(file: string, signal: AbortSignal): Promise<string> {
  if (file !== STANDARD && !statSync(file, { throwIfNoEntry: false })?.isFIFO()) return file;
  const folder = mkdtempSync(path.join(tmpdir(), 'millrace-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const copy = path.join(folder, file === STANDARD ? 'standard input' : path.basename(file));
  await pipeline(new InputFile(file, signal).read(), createWriteStream(copy));
  return copy;
}
