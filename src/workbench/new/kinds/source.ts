import type { Template } from '../template.js';

export const source: Template = {
  summary: 'brings events in from outside',
  keys: () => `
  options: { count: 'int' },
  // Connect in an open(ctx), whose result is ctx.state, and disconnect in a close(state).
  async run(ctx) {
    for (let n = 1; n <= ctx.options.count; n++) {
      ctx.emit({ n });
      // This waits for the sinks, and ends the loop when the app stops.
      await ctx.drain();
    }
  },`,
  appTest: ({ name }) => `text: |
  @source(type='${name}', count='2')
  define stream Numbers (n int);
connect: true
tests:
  - name: it delivers its events
    steps:
      - expect:
          Numbers: [{ n: 1 }, { n: 2 }]
`,
};
