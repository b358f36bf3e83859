import type { FormatExample, Outputer } from '../../sdk/index.js';
import { difference, EXACT } from '../compare.js';
import type { Check } from '../report.js';
import type { Subject } from '../site.js';
import { patiently } from '../time-limit.js';
import { checkFormat, partsOf } from './format-examples.js';

export function checkOutputer({ entry: { definition } }: Subject<Outputer>): Promise<Check[]> {
  return checkFormat(definition, (example) => tryWriting(definition, example));
}

async function tryWriting(outputer: Outputer, example: FormatExample): Promise<string[]> {
  const { fields, options, bytes, rows } = partsOf(outputer, example);
  const pieces: Buffer[] = [];
  const writer = await outputer.open({ name: 'Out', fields, options, write: (data) => pieces.push(Buffer.from(data)) });
  patiently(() => {
    for (const row of rows) writer.write(Object.fromEntries(fields.map(({ name }, index) => [name, row[index]])));
    writer.end?.();
  });
  const encoding = typeof example.file === 'string' ? 'utf8' : 'hex';
  return difference(bytes.toString(encoding), Buffer.concat(pieces).toString(encoding), EXACT);
}
