// Times typical expressions beside the same logic written by hand, JSONata and JEXL, and Enrich on growing documents.
//
//   node bench/el.mjs [expressions|enrich]
//
// Times are CPU time, the best of several turns. The exit code is 1 if results differ or a target is missed.
import { readFileSync } from 'node:fs';
import jexl from 'jexl';
import jsonata from 'jsonata';
import { expression, mediators } from 'millrace';
import { scalar } from 'millrace/sdk';

const MOST_TIMES_HAND = 2;
const LEAST_TIMES_PEERS = 5;
/** How much more an order may cost in a document ten times the size. */
const MOST_GROWTH = 2;
const TURNS = 9;

const isPrivate = (address) => address.startsWith('10.') || address.startsWith('192.168.');
const functions = [scalar({ name: 'dns:isPrivate', params: { address: 'string' }, returns: 'bool', call: isPrivate })];
const CARD = /^(?:5[1-5]\d+)$/;

jexl.addFunctions({
  isPrivate,
  upper: (text) => text.toUpperCase(),
  cut: (text, from, to) => text.slice(from, to),
  isCard: (text) => CARD.test(text),
});

const CASES = {
  condition: {
    el: "${record:value('/status') >= 400 && record:value('/method') == 'GET'}",
    hand: (r) => r.status >= 400 && r.method === 'GET',
    jsonata: 'status >= 400 and method = "GET"',
    jexl: 'status >= 400 && method == "GET"',
  },
  arithmetic: {
    el: "${record:value('/price') * record:value('/quantity') * 1.2 + 5}",
    hand: (r) => r.price * r.quantity * 1.2 + 5,
    jsonata: 'price * quantity * 1.2 + 5',
    jexl: 'price * quantity * 1.2 + 5',
  },
  nested: {
    el: "${record:value('/user/visits[1]') > 50 ? record:value('/user/city') : 'other'}",
    hand: (r) => (r.user.visits[1] > 50 ? r.user.city : 'other'),
    jsonata: 'user.visits[1] > 50 ? user.city : "other"',
    jexl: 'user.visits[1] > 50 ? user.city : "other"',
  },
  fallback: {
    el: "${record:valueOrDefault('/note', 'none')}",
    hand: (r) => r.note ?? 'none',
    jsonata: 'note ? note : "none"',
    jexl: 'note ?: "none"',
  },
  strings: {
    el: "${str:toUpper(str:substring(record:value('/user/city'), 0, 3))}",
    hand: (r) => r.user.city.slice(0, 3).toUpperCase(),
    jsonata: '$uppercase($substring(user.city, 0, 3))',
    jexl: 'upper(cut(user.city, 0, 3))',
  },
  template: {
    el: "${record:value('/method')} ${record:value('/ip')}: ${record:value('/status')}",
    hand: (r) => `${r.method} ${r.ip}: ${r.status}`,
    jsonata: 'method & " " & ip & ": " & status',
    jexl: 'method + " " + ip + ": " + status',
  },
  regex: {
    el: "${str:matches(record:value('/card'), '5[1-5]\\\\d+')}",
    hand: (r) => CARD.test(r.card),
    jsonata: '$contains(card, /^5[1-5]\\d+$/)',
    jexl: 'isCard(card)',
  },
  "user's function": {
    el: "${!dns:isPrivate(record:value('/ip'))}",
    hand: (r) => !isPrivate(r.ip),
    jsonata: '$not($isPrivate(ip))',
    jexl: '!isPrivate(ip)',
  },
};

const records = Array.from({ length: 2000 }, (_, n) =>
  JSON.parse(
    JSON.stringify({
      ip: `${['10.0', '203.0', '192.168'][n % 3]}.${n % 200}.7`,
      method: n % 4 ? 'GET' : 'POST',
      status: [200, 200, 404, 500, 301][n % 5],
      price: (100 + ((n * 37) % 9000)) / 100,
      quantity: 1 + (n % 9),
      card: `${40 + (n % 20)}00111122223333`,
      note: n % 3 ? null : 'fragile',
      user: { city: ['Bergen', 'Lyon', 'Porto'][n % 3], visits: [n % 7, n % 100] },
    }),
  ),
);

async function cpuMilliseconds(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** A loop of its own for each contender, so that no call site sees more than one function. */
function contender(name, evaluate, rounds, wait = '') {
  const source = `return async () => { // ${name}
    for (let round = 0; round < ${rounds}; round++)
      for (let n = 0; n < records.length; n++) results[n] = ${wait} evaluate(records[n]);
  }`;
  const results = records.map(() => null);
  const run = new Function('evaluate', 'records', 'results', source)(evaluate, records, results);
  return { run, results, calls: rounds * records.length, nanos: Number.POSITIVE_INFINITY };
}

function row(label, cells) {
  console.log(
    label.padEnd(16) + cells.map((cell) => (typeof cell === 'number' ? cell.toFixed(1) : cell).padStart(12)).join(''),
  );
}

function demand(holds, problem) {
  if (holds) return;
  console.error(problem);
  process.exitCode = 1;
}

async function timeExpressions() {
  row('ns a record', ['Millrace', 'by hand', 'JSONata', 'JEXL', 'x hand', 'peer / ours']);
  for (const [name, texts] of Object.entries(CASES)) {
    const byJsonata = jsonata(texts.jsonata);
    byJsonata.registerFunction('isPrivate', isPrivate);
    const byJexl = jexl.compile(texts.jexl);
    const contenders = [
      contender(`${name} el`, (await expression(texts.el, { functions })).evaluate, 500),
      contender(`${name} hand`, texts.hand, 500),
      contender(`${name} jsonata`, (record) => byJsonata.evaluate(record), 1, 'await'),
      contender(`${name} jexl`, (record) => byJexl.evalSync(record), 5),
    ];
    for (let turn = 0; turn < TURNS; turn++)
      for (const each of contenders)
        each.nanos = Math.min(each.nanos, ((await cpuMilliseconds(each.run)) * 1e6) / each.calls);
    const [ours, hand, ...peers] = contenders.map(({ nanos }) => nanos);
    row(name, [ours, hand, ...peers, ours / hand, Math.min(...peers) / ours]);
    demand(new Set(contenders.map(({ results }) => JSON.stringify(results))).size === 1, `${name}: the results differ`);
    demand(ours <= MOST_TIMES_HAND * hand, `${name}: more than ${MOST_TIMES_HAND}x the time by hand`);
    demand(Math.min(...peers) >= LEAST_TIMES_PEERS * ours, `${name}: less than ${LEAST_TIMES_PEERS}x the faster peer`);
  }
}

function ordersOf(count) {
  const order = (n) =>
    `<order><price>${n}.50</price><symbol>${n === count - 1 ? 'KVN' : `S${n}`}</symbol><comment>none</comment></order>`;
  return `<orders>${Array.from({ length: count }, (_, n) => order(n)).join('\n')}</orders>`;
}

async function timeEnrich() {
  const example = (name) => readFileSync(new URL(`../examples/orders/${name}.xml`, import.meta.url), 'utf8');
  const scenarios = {
    ...Object.fromEntries(['sibling', 'child', 'volume', 'by-symbol'].map((name) => [name, example(name)])),
    'move all':
      '<enrich><source clone="false" xpath="//order/symbol"/><target action="sibling" xpath="//order"/></enrich>',
  };
  row('Enrich, ms', ['5,000', '50,000', 'growth']);
  for (const [name, configuration] of Object.entries(scenarios)) {
    const { apply } = await mediators(configuration);
    const times = [];
    for (const payload of [5000, 50_000].map(ordersOf)) {
      const turns = [];
      for (let turn = 0; turn < 3; turn++) turns.push(await cpuMilliseconds(() => apply(payload)));
      times.push(Math.min(...turns));
    }
    const growth = times[1] / times[0];
    row(name, [...times, growth]);
    demand(growth <= 10 * MOST_GROWTH, `${name}: ten times the orders took ${growth.toFixed(1)} times as long`);
  }
}

const [only] = process.argv.slice(2);
if (only !== 'enrich') await timeExpressions();
if (only !== 'expressions') await timeEnrich();
