// Times every built-in function in a query of its own, on the arguments of its examples, slowest of each family first.
//
//   node bench/catalog.mjs [WORD] [--all]
import { parseArgs } from 'node:util';
import { compile, ManualClock } from 'millrace';
import { builtIns } from '../dist/catalog/built-ins.js';
import { candidateSites, columnsAt, silentLogger, siteOfRows } from '../dist/testing/site.js';
import { spellConstant } from '../dist/testing/stream/run.js';
import { ordinaryValues } from '../dist/testing/values.js';
import { printHeader, printMachine, printRow } from './report.mjs';

const TRIAL_MILLISECONDS = 15;
const TRIALS = 3;
const SHOWN_PER_FAMILY = 3;

const QUERIES = {
  scalar: (call) => `from In select ${call} as result`,
  aggregate: (call) => `from In#window.length(100) select ${call} as result`,
  table: (call) => `from In#${call}`,
  streamProcessor: (call) => `from In#${call}`,
  window: (call) => `from In#window.${call} select count() as result`,
};

const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { all: { type: 'boolean' } } });
const entries = builtIns
  .entries()
  .filter(({ name, definition }) => definition.kind in QUERIES && name.includes(positionals[0] ?? ''));

const timed = new Map();
for (const entry of entries) {
  const cost = await firstCost(entry);
  timed.set(entry.name, Math.max(cost ?? 0, timed.get(entry.name) ?? 0));
}

printMachine();
printHeader('Function', ['ns an event']);
const familyOf = (name) => (name.includes(':') ? name.split(':')[0] : 'core');
const ranked = [...timed].filter(([, cost]) => cost > 0).sort((a, b) => b[1] - a[1]);
for (const family of new Set([...timed.keys()].map(familyOf))) {
  const members = ranked.filter(([name]) => familyOf(name) === family);
  for (const [name, cost] of options.all ? members : members.slice(0, SHOWN_PER_FAMILY))
    printRow(name, [cost.toFixed(0)]);
}
const untimed = [...timed].filter(([, cost]) => cost === 0).map(([name]) => name);
console.log(
  `\nTimed ${ranked.length} of ${timed.size}. The median takes ${ranked[ranked.length >> 1]?.[1].toFixed(0)} ns.`,
);
if (untimed.length > 0) console.log(`These need a file, a service or special arguments: ${untimed.join(', ')}`);

/** The cost at the first call site that works: an example's, or else a guess. */
async function firstCost(entry) {
  const { definition } = entry;
  const ofExamples = definition.examples.map(({ args, rows = [args] }) => siteOfRows(definition, rows));
  for (const site of candidateSites(definition, ofExamples)) {
    const cost = await costAt(entry, site).catch(() => undefined);
    if (cost !== undefined) return cost;
  }
  return undefined;
}

async function costAt({ name, definition }, site) {
  const attributes = site.args.map(({ type }, index) => `, arg${index} ${type}`).join('');
  const args = site.args.map((arg, index) =>
    arg.constant === undefined ? `arg${index}` : spellConstant(arg, `arg${index}`),
  );
  const query = QUERIES[definition.kind](`${name}(${args.join(', ')})`);
  const clock = new ManualClock(0);
  const app = await compile(`define stream In (id int${attributes}); ${query} insert into Out;`, {
    variables: Object.fromEntries(site.args.map(({ constant }, index) => [`arg${index}`, String(constant)])),
    clock,
    logger: silentLogger,
  });
  try {
    app.on('Out', () => {});
    await app.start();
    const rows = (site.samples.length > 0 ? site.samples : madeUpRows(site)).map((row, id) => [id, ...row]);
    return Math.min(...Array.from({ length: TRIALS }, () => nanosecondsEach(app.input('In'), rows, clock)));
  } finally {
    await app.stop();
  }
}

function madeUpRows(site) {
  const columns = columnsAt(site, ordinaryValues);
  return [0, 1, 2].map((row) => columns.map((values) => values[row % values.length]));
}

function nanosecondsEach(input, rows, clock) {
  const started = performance.now();
  let sent = 0;
  for (let round = 1; performance.now() - started < TRIAL_MILLISECONDS; round = Math.min(2 * round, 1000)) {
    for (const end = sent + round; sent < end; sent++) input.sendValues(rows[sent % rows.length]);
    clock.advanceBy(round);
  }
  return (1e6 * (performance.now() - started)) / sent;
}
