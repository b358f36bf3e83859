import type { Template } from '../template.js';

export const sink: Template = {
  summary: 'sends events out',
  keys: () => `
  options: { 'prefix?': 'string' },
  // Connect in an open(ctx), whose result is ctx.state, and disconnect in a close(state).
  // If write returns a promise, the next event waits for it.
  write(ctx, event) {
    const values = ctx.fields.map(({ name }) => \`\${name}=\${event[name]}\`);
    ctx.log.info(\`\${ctx.options.prefix ?? ctx.stream}: \${values.join(' ')}\`);
  },`,
  appTest: ({ name }) => `text: |
  @sink(type='${name}', prefix='sent')
  define stream Numbers (n int);
connect: true
tests:
  - name: it takes each event
    steps:
      - send:
          Numbers: [{ n: 1 }]
      - logs: ['sent: n=1']
`,
};
