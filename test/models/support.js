import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from 'millrace';
import Papa from 'papaparse';
import { expect, onTestFinished } from 'vitest';

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const readTable = (file) =>
  Papa.parse(readFileSync(file, 'utf8'), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

export function temporaryFile(name, contents) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** For each row, the columns that a step appends to it, or the message of its error record. */
export async function appended(step, rows, names = Object.keys(rows[0])) {
  const typeOf = (name) => (rows.some((row) => typeof row[name] === 'string') ? 'string' : 'double');
  const attributes = names.map((name) => `\`${name}\` ${typeOf(name)}`);
  const app = await compile(`define stream In (${attributes}); from In#${step} insert into Out;`);
  const results = [];
  app.on('Out', (event) => results.push(Object.fromEntries(Object.entries(event).slice(names.length))));
  app.onError(({ message }) => results.push(message));
  await app.start();
  for (const row of rows) app.input('In').send(Object.fromEntries(names.map((name) => [name, row[name]])));
  await app.stop();
  return results;
}

/** Numbers may differ by this share of their size, or of 1 if they are smaller. */
export function expectClose(actual, expected, tolerance = 1e-6) {
  const isClose = (value, wanted) =>
    typeof value === 'number' && typeof wanted === 'number'
      ? Math.abs(value - wanted) <= tolerance * Math.max(1, Math.abs(wanted))
      : String(value) === String(wanted);
  expect(actual.map((value, index) => (isClose(value, expected[index]) ? expected[index] : value))).toEqual(expected);
}

/** The model's predicted value for each row. */
export async function predicted(file, rows, names) {
  const results = await appended(`ml:predict('${file}', 'object')`, rows, names);
  return results.map((result) => (typeof result === 'string' ? result : Object.values(result)[0]));
}
