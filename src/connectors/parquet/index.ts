import { createRequire } from 'node:module';
import { type Definition, extractor, outputer } from '../../sdk/index.js';

const require = createRequire(import.meta.url);
const format = { name: 'parquet', description: 'Apache Parquet.', extensions: ['parquet'] };

/** The libraries behind these are loaded on first use. */
export const parquetFormats: Definition[] = [
  extractor({ ...format, index: (file) => (require('./reader.js') as typeof import('./reader.js')).indexOf(file) }),
  outputer({
    ...format,
    options: { 'compression?': ['snappy', 'gzip', 'none'] },
    open: async (ctx) => (await import('./writer.js')).openWriter(ctx, ctx.options.compression ?? 'snappy'),
  }),
];
