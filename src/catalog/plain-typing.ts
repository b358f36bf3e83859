import { existsSync } from 'node:fs';
import path from 'node:path';
import { DefinitionError } from '../sdk/index.js';
import { plainScalar, type TypedExport } from './exports.js';
import { displayPath } from './paths.js';
import { type PlainExport, readPlainExports } from './plain-exports.js';
import type { Namespace } from './script.js';
import { formatPlace } from './source-error.js';
import { plainName, readText } from './sources.js';

export interface SkippedExport {
  readonly module: string;
  readonly export: string;
  readonly notice: string;
}

/** Finds the signatures of the plain functions that these files export. A file that exports none is not parsed. */
export async function typePlainExports(
  folder: string,
  files: readonly string[],
  namespaces: ReadonlyMap<string, Namespace>,
) {
  const found: { module: string; name: string; value: unknown; reading: PlainExport | undefined }[] = [];
  for (const module of files) {
    const functions = Object.entries(namespaces.get(module) ?? {}).filter(([, value]) => isPlainFunction(value));
    const file = path.resolve(folder, module);
    if (functions.length === 0 || !existsSync(file)) continue;
    const readings = await readPlainExports(displayPath(file), readText(file));
    const own = functions.map(([name, value]) => ({ module, name, value, reading: readings.get(name) }));
    found.push(...own.sort((a, b) => (a.reading?.place.line ?? 0) - (b.reading?.place.line ?? 0)));
  }

  const typed: TypedExport[] = [];
  const skipped: SkippedExport[] = [];
  for (const { module, name, value, reading } of found) {
    const where = reading ? formatPlace(reading.place) : displayPath(path.resolve(folder, module));
    const skip = (why: string) =>
      skipped.push({ module, export: name, notice: `${where}: ${name} is skipped: ${why}` });
    if (!reading) {
      const isReexport = found.some((other) => other.value === value && other.reading);
      if (!isReexport) skip('it is declared in another file');
    } else if ('problem' in reading) skip(reading.problem);
    else {
      const problem = refusalOf(plainName(module, name), reading);
      if (problem) skip(problem);
      else typed.push({ module, export: name, signatures: reading.signatures });
    }
  }
  return { typed, skipped };
}

function isPlainFunction(value: unknown): boolean {
  return typeof value === 'function' && !/^class\b/.test(Function.prototype.toString.call(value));
}

/** TypeScript allows names, such as `$sum`, that the SDK does not. */
export function refusalOf(name: string, { signatures }: Pick<TypedExport, 'signatures'>): string | undefined {
  try {
    for (const signature of signatures) plainScalar(name, signature, () => null);
    return undefined;
  } catch (error) {
    if (error instanceof DefinitionError) return error.message;
    throw error;
  }
}
