import { checkerFor } from '../../sdk/index.js';
import { type Callee, checkExamples, findSites, type Open } from '../callee.js';
import { probe } from '../probes.js';
import type { Check } from '../report.js';
import type { Args } from '../site.js';
import { checkStreamLaws } from './laws.js';
import { StreamRun, type StreamSubject } from './run.js';

const EXAMPLE_GAP = 1000;

/** Sends the rows of an example. */
export function feed(run: StreamRun, rows: readonly Args[], key = 'a'): void {
  rows.forEach((row, position) => {
    if (position > 0) run.wait(EXAMPLE_GAP);
    run.send(key, position, row);
  });
}

/** Reads a function's result as the columns of the rows that it emits. */
export function emittedRows(run: StreamRun, play: (rows: readonly Args[]) => void): Callee {
  const checkers = run.columns.map(({ type }) => checkerFor(type));
  return {
    run(rows) {
      play(rows);
      return run.outputs.map(({ columns }) => columns);
    },
    normalise: (rows) =>
      (rows as Args[]).map((row) => row.map((value, index) => (checkers[index] ? checkers[index](value) : value))),
  };
}

/** Examples, edge values and laws, for any kind that is a step of a stream. */
export async function checkStreamStep(subject: StreamSubject, read: (run: StreamRun) => Callee): Promise<Check[]> {
  const runs: StreamRun[] = [];
  const open: Open = async (site) => {
    await runs.pop()?.stop();
    const run = await StreamRun.open(subject, site);
    runs.push(run);
    let probes = 0;
    return { ...read(run), probe: (rows) => feed(run, rows, `probe ${++probes}`) };
  };
  const examples = await checkExamples(subject, open);
  const { sites, checks } = await findSites(subject, open);
  const laws = await checkStreamLaws(subject, sites);
  const probes = await probe(subject, open, sites);
  await runs.pop()?.stop();
  return [...examples, ...checks, ...probes, ...laws];
}
