import path from 'node:path';
import { Pair, parseLines } from 'dot-properties';
import { placeAt, SourceError } from '../source-error.js';
import type { ForeignFunction } from './foreign-function.js';

const JAVA_CLASS = /^[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$][\p{L}\p{N}_$]*)+$/u;

/** Reads `<namespace>.siddhiext`, a Java properties file with lines of `name=class`. */
export function readSiddhiMappings(file: string, text: string): ForeignFunction[] {
  const namespace = path.basename(file, path.extname(file));
  const pairs = parseLines(text, true).filter((line) => line instanceof Pair);
  return pairs.map(({ key, value, range }) => {
    const place = placeAt(file, text, range[0], range[3] - range[0]);
    if (JAVA_CLASS.test(value.trim())) return { name: `${namespace}:${key}`, class: value.trim(), place };
    throw new SourceError([{ message: 'Expected a line such as "plus=com.example.PlusFunction"', place }]);
  });
}
