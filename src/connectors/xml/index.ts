import { type Definition, extractor, outputer } from '../../sdk/index.js';
import { LENGTH_OPTION } from '../values/max-length.js';
import { VALUE_OPTIONS } from '../values/read.js';

export const READ_OPTIONS = {
  ...VALUE_OPTIONS,
  ...LENGTH_OPTION,
  'record?': 'string',
  'layout?': ['simple', 'streamsets'],
  'keep-name?': 'bool',
} as const;
export const WRITE_OPTIONS = { 'root?': 'string', 'record?': 'string' } as const;

const xml = {
  name: 'xml',
  description: 'An XML document with an element for each record.',
  extensions: ['xml'],
  nested: true,
};

export const xmlFormats: Definition[] = [
  extractor({
    ...xml,
    options: READ_OPTIONS,
    open: async (ctx) => (await import('./reader.js')).openXmlReader(ctx),
    infer: async (sample) => (await import('./reader.js')).inferElements(sample),
  }),
  outputer({ ...xml, options: WRITE_OPTIONS, open: async (ctx) => (await import('./writer.js')).openXmlWriter(ctx) }),
];
