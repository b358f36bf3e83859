import type { StorageHandler } from '../../sdk/index.js';
import type { Check } from '../report.js';
import type { Subject } from '../site.js';
import { checkExtractor } from './extractor.js';
import { checkOutputer } from './outputer.js';

/** Each half is tried on its own examples. The extractor must also read back what the outputer's examples write. */
export async function checkStorageHandler(subject: Subject<StorageHandler>): Promise<Check[]> {
  const { extractor, outputer } = subject.entry.definition;
  const about = <D>(definition: D) => ({ ...subject, entry: { ...subject.entry, definition } });
  const led = (half: string, checks: readonly Check[]) =>
    checks.map((check) => ({ ...check, name: `${half} ${check.name}` }));
  const known = new Set(extractor?.options.map(({ name }) => name));
  const written = (outputer?.examples ?? []).map((example) => ({
    ...example,
    options: Object.fromEntries(Object.entries(example.options ?? {}).filter(([name]) => known.has(name))),
  }));
  const examples = [...new Map([...(extractor?.examples ?? []), ...written].map((each) => [each.file, each])).values()];
  return [
    ...(extractor ? led('extractor', await checkExtractor(about({ ...extractor, examples }))) : []),
    ...(outputer ? led('outputer', await checkOutputer(about(outputer))) : []),
  ];
}
