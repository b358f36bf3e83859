// Prints the wide benchmark's results as a Markdown table, furthest from its baseline first.
import { formatRatio } from '../report.mjs';
import { median } from './timing.mjs';

const HEADER = ['Row', 'Time', 'For each', 'Baseline', 'Its time', 'Distance', 'Growth'];
const IS_FIGURE = [false, true, false, false, true, true, true];

const distanceOf = ({ cost, baseline }) => (baseline ? cost / baseline.cost : 0);

function formatTime(nanoseconds) {
  const [unit, size] = Object.entries({ ms: 1e6, µs: 1e3 }).find(([, least]) => nanoseconds >= least) ?? ['ns', 1];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

function cellsOf(result) {
  const { name, cost, unit, baseline, growth } = result;
  const compared = baseline
    ? [baseline.name, formatTime(baseline.cost), formatRatio(distanceOf(result))]
    : ['', '', ''];
  return [name, formatTime(cost), unit, ...compared, growth ? formatRatio(growth) : ''];
}

function printTable(rows) {
  const widths = HEADER.map((title, at) => Math.max(title.length, ...rows.map((cells) => cells[at].length)));
  const rule = widths.map((width, at) => (IS_FIGURE[at] ? ':' : '-').padStart(width, '-'));
  const pad = (cell, at) => (IS_FIGURE[at] ? cell.padStart(widths[at]) : cell.padEnd(widths[at]));
  for (const cells of [HEADER, rule, ...rows]) console.log(`| ${cells.map(pad).join(' | ')} |`);
}

function printList(title, lines) {
  if (lines.length > 0) console.log(`\n${title}\n${lines.map((line) => `- ${line}`).join('\n')}`);
}

export function printResults(results) {
  const timed = results.filter(({ cost }) => cost).sort((a, b) => distanceOf(b) - distanceOf(a) || b.cost - a.cost);
  const distances = timed.map(distanceOf).filter(Boolean);
  console.log();
  if (timed.length > 0) printTable(timed.map(cellsOf));
  if (distances.length > 0)
    console.log(`\n${timed.length} rows. The median distance is ${formatRatio(median(distances))}.`);
  else if (timed.length > 0)
    console.log(`\n${timed.length} rows. The median is ${formatTime(median(timed.map(({ cost }) => cost)))}.`);

  const growing = timed.filter(({ grows }) => grows);
  printList(
    'The cost grows with the state:',
    growing.map(({ name, growth }) => `${name}: ${formatRatio(growth)}`),
  );
  const untimed = results.filter(({ cost, failure }) => !cost && !failure);
  printList(
    'These need a file, a service or special arguments:',
    untimed.map(({ name }) => name),
  );
  const failed = results.filter(({ failure }) => failure);
  printList(
    'FAILED:',
    failed.map(({ name, failure }) => `${name}: ${failure}`),
  );
}
