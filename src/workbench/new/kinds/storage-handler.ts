import { quote, type Template } from '../template.js';
import { extractor } from './extractor.js';
import { outputer } from './outputer.js';

export const storageHandler: Template = {
  summary: 'the format of an external table: an extractor and an outputer',
  imports: ['extractor', 'outputer', ...(extractor.imports ?? [])],
  keys: (draft) =>
    Object.entries({ extractor, outputer })
      .map(([kind, half]) => `\n${kind}: ${kind}({\n  name: ${quote(draft.name)},${half.keys(draft)}\n}),`)
      .join('')
      .replaceAll('\n', '\n  '),
};
