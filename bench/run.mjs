// Times Millrace, Siddhi and Esper side by side. Exits with 1 if their results differ.
import { crowdedMillrace, fastest, measureRate, millrace } from './measure.mjs';
import { benchCommand } from './options.mjs';
import { buildPeers, missingTool } from './peers.mjs';
import { formatRatio, printHeader, printMachine, printRow } from './report.mjs';
import { runWide } from './wide/index.mjs';
import { MAIN_WORKLOADS, OTHER_WORKLOADS } from './workloads.mjs';

const MOST_EVENTS_WHEN_SCANNING = 100_000;
const CHECKSUM_TOLERANCE = 1e-9;

const command = benchCommand(Object.keys({ ...MAIN_WORKLOADS, ...OTHER_WORKLOADS }), { rounds: 1, events: 2_000_000 })
  .option('--no-peers', 'time Millrace alone')
  .option('--wide [words...]', 'time every built-in and operator instead, or the rows with these words')
  .parse();
const [selected] = command.processedArgs;
const options = command.opts();

if (options.wide) process.exit((await runWide(options.wide === true ? [] : options.wide)) ? 0 : 1);

const peers = options.peers ? installedPeers() : undefined;
const drivers = { millrace, crowded: crowdedMillrace, ...peers };

printMachine();
console.log('Rates are in millions of events a second. A ratio is to the faster peer.');
compare('Main workloads', MAIN_WORKLOADS);
compare('Other shapes', OTHER_WORKLOADS);

function installedPeers() {
  const missing = missingTool();
  if (!missing) return buildPeers();
  console.log(`Siddhi and Esper need Java 17 and Maven, and \`${missing}\` does not run here. Timing Millrace alone.`);
}

function compare(title, workloads) {
  const chosen = Object.entries(workloads).filter(([name]) => selected.includes(name));
  if (chosen.length === 0) return;
  const engines = Object.keys(drivers);
  printHeader(title, peers ? [...engines, 'ratio', 'crowded ratio'] : engines);

  const rows = chosen.map(([name, workload]) => {
    const results = measureAll(workload);
    const rates = engines.map((engine) => (results[engine].rate / 1e6).toPrecision(3));
    const ratios = peers ? ratiosToFasterPeer(results) : [];
    printRow(name, [...rates, ...ratios.map(formatRatio)]);
    return { ratios, differences: findDifferences(name, workload, results) };
  });
  if (peers) {
    const means = [0, 1].map((column) => geometricMean(rows.map(({ ratios }) => ratios[column])));
    printRow(`geometric mean of ${rows.length}`, [...engines.map(() => ''), ...means.map(formatRatio)]);
  }
  reportDifferences(rows.flatMap(({ differences }) => differences));
}

/** Each engine's best measurement. Engines take turns, so that a busy spell does not fall on one of them alone. */
function measureAll(workload) {
  const results = {};
  for (let round = 0; round < options.rounds; round++) {
    for (const [engine, driver] of Object.entries(drivers)) {
      const limit = engine === 'siddhi' && workload.siddhiScans ? MOST_EVENTS_WHEN_SCANNING : Infinity;
      const result = measureRate(driver, workload, Math.min(options.events, limit));
      results[engine] = fastest([results[engine] ?? result, result]);
    }
  }
  return results;
}

function ratiosToFasterPeer(results) {
  const peer = fastest([results.siddhi, results.esper]);
  return [results.millrace, results.crowded].map(({ rate }) => rate / peer.rate);
}

function geometricMean(values) {
  return values.reduce((product, value) => product * value) ** (1 / values.length);
}

/** Where an engine's output is not Millrace's over the same events, and the excuse for that, if there is one. */
function findDifferences(name, workload, results) {
  const describe = ({ outputs, checksum }) => `${outputs} rows with checksum ${checksum}`;
  return Object.entries(results).flatMap(([engine, theirs]) => {
    const ours = theirs.events === options.events ? results.millrace : measureRate(millrace, workload, theirs.events);
    const sameCount = theirs.outputs === ours.outputs;
    const sameSum = Math.abs(theirs.checksum - ours.checksum) <= CHECKSUM_TOLERANCE * Math.abs(ours.checksum);
    if (sameCount && sameSum) return [];
    const excuse = sameCount && engine === 'siddhi' ? workload.siddhiWrong : undefined;
    return [{ text: `${name}: ${engine} gave ${describe(theirs)}, millrace ${describe(ours)}`, excuse }];
  });
}

function reportDifferences(differences) {
  console.log();
  for (const { text, excuse } of differences) console.log(excuse ? `${text} (known: ${excuse})` : `DIFFERENT ${text}`);
  if (differences.some(({ excuse }) => !excuse)) process.exitCode = 1;
  else console.log(`All ${differences.length > 0 ? 'other ' : ''}output counts and checksums agree.`);
}
