// Every built-in scalar, table function and stream processor in a query of its own, on the arguments of its examples.
import { compile, ManualClock } from 'millrace';
import { builtIns } from '../../../dist/catalog/built-ins.js';
import { candidateSites, columnsAt, silentLogger, siteOfRows } from '../../../dist/testing/site.js';
import { spellConstant } from '../../../dist/testing/stream/run.js';
import { ordinaryValues } from '../../../dist/testing/values.js';
import { steadyCost } from '../timing.mjs';

const QUERIES = {
  scalar: (call) => `from In select ${call} as result`,
  table: (call) => `from In#${call}`,
  streamProcessor: (call) => `from In#${call}`,
};

/** The cost at the first call site that works: an example's, or else a guess. None does if it needs a file or a service. */
async function firstCost(entries) {
  for (const entry of entries) {
    const { definition } = entry;
    const ofExamples = definition.examples.map(({ args, rows = [args] }) => siteOfRows(definition, rows));
    for (const site of candidateSites(definition, ofExamples)) {
      const cost = await costAt(entry, site).catch(() => undefined);
      if (cost !== undefined) return cost;
    }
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
    const input = app.input('In');
    const events = (site.samples.length > 0 ? site.samples : madeUpRows(site)).map((row, id) => [id, ...row]);
    return await steadyCost((count) => {
      for (let sent = 0; sent < count; sent++) input.sendValues(events[sent % events.length]);
      clock.advanceBy(count);
    });
  } finally {
    await app.stop();
  }
}

function madeUpRows(site) {
  const columns = columnsAt(site, ordinaryValues);
  return [0, 1, 2].map((row) => columns.map((values) => values[row % values.length]));
}

const entries = builtIns.entries().filter(({ definition }) => definition.kind in QUERIES);
// A benchmark must not send requests to somebody's service.
const mayAskAService = (name) => name.includes('geocod') || name.includes('geocoord');

export const rows = [...new Set(entries.map(({ name }) => name))].map((name) => ({
  name,
  unit: 'event',
  measure: () => (mayAskAService(name) ? undefined : firstCost(entries.filter((entry) => entry.name === name))),
}));
