import type { Extractor, FormatExample } from '../../sdk/index.js';
import { difference, LAST_DIGITS } from '../compare.js';
import type { Check } from '../report.js';
import type { Subject } from '../site.js';
import { patiently } from '../time-limit.js';
import { checkFormat, partsOf } from './format-examples.js';

const PIECE_LENGTHS = [Number.POSITIVE_INFINITY, 1, 2, 3, 7];

export function checkExtractor({ entry: { definition } }: Subject<Extractor>): Promise<Check[]> {
  return checkFormat(definition, async (example) => {
    for (const length of PIECE_LENGTHS) {
      const problems = await tryInPieces(definition, example, length);
      if (problems.length === 0) continue;
      const law = `where a file is cut must not change its rows, but pieces of length ${length} do`;
      return Number.isFinite(length) ? [law, ...problems] : problems;
    }
    return [];
  });
}

async function tryInPieces(extractor: Extractor, example: FormatExample, length: number): Promise<string[]> {
  const { fields, options, bytes, rows, checkRow } = partsOf(extractor, example);
  const emitted: unknown[][] = [];
  const reader = await extractor.open({ fields, options, emit: (values) => emitted.push(values), reject() {} });
  const decoder = new TextDecoder();
  patiently(() => {
    for (let start = 0; start < bytes.length; start += length) {
      const piece = bytes.subarray(start, start + length);
      reader.read(extractor.binary ? piece : decoder.decode(piece, { stream: true }));
    }
    reader.end?.();
  });
  return difference(rows, emitted.map(checkRow), LAST_DIGITS);
}
