// Events posted to `millrace serve`, against a server that only parses, appends and syncs them.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launch, serve } from '../../serving.mjs';
import { visits } from '../data.mjs';
import { VISITS } from '../streams.mjs';
import { remembered } from '../timing.mjs';

const BARE = fileURLToPath(new URL('../../bare-server.mjs', import.meta.url));
const TICK_NANOSECONDS = 1e7;
const REQUESTS = { 1: 500, 1000: 100 };

/** The processor time of a process and those under it, since an app has one of its own. Only Linux tells it. */
function treeNanoseconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + treeNanoseconds(child), (user + system) * TICK_NANOSECONDS);
}

async function postingCost(server, size, text) {
  try {
    const { call } = await server.ready;
    if (text) await call('PUT /api/apps/wide', text);
    const body = JSON.stringify(visits(size));
    async function post(requests) {
      for (let sent = 0; sent < requests; sent++) await call('POST /api/apps/wide/streams/S', body);
    }
    await post(REQUESTS[size] / 2);
    const before = treeNanoseconds(server.pid);
    await post(REQUESTS[size]);
    return (treeNanoseconds(server.pid) - before) / (REQUESTS[size] * size);
  } finally {
    await server.stop();
  }
}

const bareCost = remembered((size) => postingCost(launch('.', [BARE]), size));

function serverRow(window, size, at) {
  const text = `${VISITS} from S#window.${window} select visitor, avg(tip) as mean group by visitor insert into Out;`;
  return {
    name: `${window}, ${size} a request`,
    unit: 'event',
    measure: () => postingCost(serve(process.cwd(), ['--data', `data-${at}`]), size, text),
    baseline: { name: 'bare server', measure: () => bareCost(size) },
  };
}

const CASES = [
  ['time(1 min)', 1],
  ['time(1 min)', 1000],
  ['session(1 min, visitor)', 1000],
];

export const rows = process.platform === 'linux' ? CASES.map(([window, size], at) => serverRow(window, size, at)) : [];
