// Times Studio's routes on loopback, through the real server, on the shipped examples.
//
//   node bench/workbench.mjs
import { inScratchFolder, serve } from './serving.mjs';

const ROUNDS = 21;

await inScratchFolder(async (folder) => {
  const server = serve(folder);
  try {
    const client = await server.ready;
    const call = (route, body) =>
      client.call(route.replace(' ', ' /api/studio/'), body && JSON.stringify(body), {
        'content-type': 'application/json',
      });
    const rows = [];
    async function time(what, work, rounds = ROUNDS) {
      const times = [];
      for (let round = 0; round < rounds; round++) {
        const start = performance.now();
        await work(round);
        times.push(performance.now() - start);
      }
      const [first] = times;
      rows.push({
        what,
        'first, ms': Math.round(first),
        'median, ms': Math.round(times.sort((a, b) => a - b)[rounds >> 1]),
      });
    }

    for (const name of ['flights', 'private-addresses', 'count-matches']) await call('POST examples', { name });
    const paths = [
      'flights/flights.siddhi',
      'count-matches/matches.ssql',
      'private-addresses/public.sql',
      'private-addresses/public.yaml',
      'functions/dns.ts',
    ];
    const drafts = await Promise.all(paths.map((path) => call(`GET file?path=${path}`)));
    const [app, , , flow] = drafts;
    await time('starting both workers', () => Promise.all([call('GET stages'), call('POST samples', flow)]), 1);

    for (const draft of drafts) await time(`diagnostics, ${draft.path}`, () => call('POST diagnostics', draft));
    const queries = Array.from(
      { length: 100 },
      (_, n) => `from S[a > ${n}]#window.length(9) select sum(a) as b insert into T${n};`,
    );
    const large = { path: 'large.siddhi', text: ['define stream S (a int);', ...queries].join('\n') };
    await time('diagnostics, 100 queries', () => call('POST diagnostics', large));
    await time('completion, app', () => call('POST completions', { ...app, offset: app.text.indexOf('select ') + 7 }));
    await time('diagram, app', () => call('POST diagram', app));
    await time('diagram, pipeline', () => call('POST diagram', flow));
    const steps = [{ kind: 'file', path: 'flights/flights.csv', time: 'date' }];
    await time('preview, app, 2,000 rows', () => call('POST preview', { ...app, steps, limit: 2000 }));
    await time('preview, app, 10,000 rows', () => call('POST preview', { ...app, steps, limit: 10_000 }), 5);
    await time('preview, pipeline', () => call('POST preview', { ...flow, steps: [] }));
    console.table(rows);
  } finally {
    await server.stop();
  }
});
