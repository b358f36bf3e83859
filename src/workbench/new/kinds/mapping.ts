import type { Template } from '../template.js';

export const mapping: Template = {
  summary: 'turns messages into events and back',
  keys: () => `
  // For sources. A message may hold any number of events; to refuse it, throw.
  decoder: (ctx) => (payload) => ctx.emit(JSON.parse(payload)),
  // For sinks.
  encoder: (ctx) => (event) => JSON.stringify(ctx.fields.map(({ name }) => event[name])),`,
  appTest: ({ name }) => `text: |
  @sink(type='log', prefix='sent', @map(type='${name}'))
  define stream Numbers (n int);
connect: true
tests:
  - name: it maps each event
    steps:
      - send:
          Numbers: [{ n: 1 }]
      - logs: ['sent : [1]']
`,
};
