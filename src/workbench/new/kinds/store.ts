import type { Template } from '../template.js';

export const store: Template = {
  summary: "keeps a table's rows outside the app",
  keys: () => `
  // To reach a database from these synchronous methods, await openBridge(…) here.
  open() {
    const rows = new Map<unknown, unknown[]>();
    return {
      // The engine tests each row again, so the filter that find gets is only there to save work.
      find: () => [...rows].map(([id, values]) => ({ id, values: [...values] })),
      write(changes) {
        for (const change of changes) {
          if (change.kind === 'insert') rows.set(crypto.randomUUID(), [...change.values]);
          else if (change.kind === 'delete') rows.delete(change.id);
          else for (const [column, value] of change.set) rows.get(change.id)?.splice(column, 1, value);
        }
        return 'done';
      },
    };
  },`,
  appTest: ({ name }) => `text: |
  define stream Numbers (n int);
  @store(type='${name}')
  define table Seen (n int);
  from Numbers[Seen.n == n in Seen] insert into Repeats;
  from Numbers insert into Seen;
connect: true
tests:
  - name: it finds what it was given
    steps:
      - send:
          Numbers: [{ n: 1 }, { n: 2 }, { n: 1 }]
      - expect:
          Repeats: [{ n: 1 }]
`,
};
