import { afterAll, beforeAll } from 'vitest';
import { workspace } from '../server/support.js';

/** One server for a test file, on a project with these files. */
export function studioOn(files, env) {
  const studio = {
    project: workspace(files),
    /** The reply of a route that must succeed, such as `POST preview`. */
    ok: (route, body) => studio.server.ok(route.replace(' ', ' /api/studio/'), body),
    call: (route, body, options) => studio.server.call(route.replace(' ', ' /api/studio/'), body, options),
    refusal: async (route, body, options) => (await studio.call(route, body, options)).body.error,
  };
  beforeAll(async () => {
    studio.server = await studio.project.serve(['--project-sql'], env);
  });
  afterAll(() => studio.project.close());
  return studio;
}

/** A text and the offset of the ‸ in it. */
export function cursorIn(path, marked) {
  return { path, text: marked.replace('‸', ''), offset: marked.indexOf('‸') };
}

export const TRADE = `import { aggregate } from 'millrace/sdk';

/** Broker fee, at least 1. */
export function fee(price: number, volume: number): number {
  if (price < 0) throw new Error('a price is never negative');
  return Math.max(1, price * volume * 0.001);
}

export const scaled = aggregate({
  name: 'trade:scaled',
  description: 'The sum, times the parameter.',
  params: { value: 'double' },
  returns: 'double',
  init: (ctx) => ({ sum: 0, factor: Number(ctx.parameter ?? 1) }),
  add: (state, value) => { state.sum += value; },
  result: (state) => state.sum * state.factor,
});
`;

export const TRADES = `time,symbol,price,volume
2026-01-01T00:00:00Z,A,10,1000
2026-01-01T00:00:20Z,B,-1,5
2026-01-01T00:00:40Z,A,30,x
2026-01-01T00:01:10Z,A,20,2
`;

export const DEFINITION = 'define stream Trades (symbol string, price double, volume int);\n';
