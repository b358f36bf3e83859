import type { Draft, Template } from '../template.js';

/** An extractor and an outputer of one name start as two halves of one format. */
export const formatKeys = ({ name }: Draft): string => `
  extensions: ['.${name.replace(/.*:/, '').toLowerCase()}'],
  options: { 'separator?': 'string' },
  examples: [
    {
      columns: { name: 'string', price: 'double' },
      file: 'tea|2.5\\njam|4\\n',
      rows: [
        ['tea', 2.5],
        ['jam', 4],
      ],
    },
  ],`;

export const extractor: Template = {
  summary: 'reads a file format',
  imports: ['isNumeric', 'lineReader'],
  keys: (draft) => `${formatKeys(draft)}
  open: (ctx) =>
    // Give a line's values in the order of ctx.fields. Throw to reject the line.
    lineReader(ctx, (line) => {
      const cells = line.split(ctx.options.separator ?? '|');
      return ctx.fields.map(({ name, type }, index) => {
        const cell = cells[index];
        if (!cell || !isNumeric(type)) return cell || null;
        if (Number.isNaN(Number(cell))) throw new Error(\`\${name} is no number: \${cell}\`);
        return Number(cell);
      });
    }),`,
};
