import type { Template } from '../template.js';
import { formatKeys } from './extractor.js';

export const outputer: Template = {
  summary: 'writes a file format',
  keys: (draft) => `${formatKeys(draft)}
  // Write a header before returning, and a footer in an end() beside write().
  open: (ctx) => ({
    write(row) {
      const cells = ctx.fields.map(({ name }) => String(row[name] ?? ''));
      ctx.write(\`\${cells.join(ctx.options.separator ?? '|')}\\n\`);
    },
  }),`,
};
