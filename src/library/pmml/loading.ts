import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { ArgumentError, type CallSite, messageOf } from '../../sdk/index.js';
import { passedBy, positionsOf, readerOf } from './binding.js';
import type { Scorer } from './document.js';
import type { Value } from './values.js';

const MOST_KEPT = 8;
const require = createRequire(import.meta.url);

/** A call needs its model once for its types and once for its rows, and many calls may share one. */
const recent = new Map<string, Scorer>();

/** Runs `use` on the file that the call names, and blames that argument for what goes wrong. */
export function withModelFile<T>({ constants }: CallSite, use: (file: string) => T): T {
  const path = String(constants.path);
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file ${resolve(path)}`);
    return use(resolve(path));
  } catch (error) {
    throw new ArgumentError('path', `"${path}" cannot be used: ${messageOf(error)}`);
  }
}

export function scorerOf(site: CallSite): Scorer {
  return withModelFile(site, (file) => {
    const { ctimeMs, size } = statSync(file);
    const key = `${ctimeMs} ${size} ${file}`;
    // A call's types cannot wait for an import, and listing the functions should not load the evaluator.
    const { compileDocument }: typeof import('./document.js') = require('./document.js');
    const scorer =
      recent.get(key) ?? compileDocument(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
    if (recent.size >= MOST_KEPT) recent.clear();
    recent.set(key, scorer);
    return scorer;
  });
}

/** Scores a row, given all its attributes and the values that the call lists. */
export function scoringOf(
  site: CallSite,
  scorer: Scorer,
): (row: readonly unknown[], listed: readonly unknown[]) => Value {
  const passed = passedBy(site);
  const names = scorer.inputs.map(({ name }) => name);
  const positions = positionsOf(names, passed);
  const inputs = scorer.inputs.map(({ name, type, set }, index) => {
    const position = positions[index] as number;
    return { position, set, read: readerOf(passed.fields[position] ?? { name, type: 'any' }, type === 'string') };
  });
  return (row, listed) => {
    const values = passed.isListed ? listed : row;
    for (const { position, set, read } of inputs) set(read(values[position]));
    return scorer.score();
  };
}
