// Prints measurements as Markdown tables, a row at a time, since a run takes minutes.
import { availableParallelism, cpus } from 'node:os';

const NAME_WIDTH = 24;
const FIGURE_WIDTH = 13;

export function printMachine() {
  console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model ?? process.arch}`);
}

export function printHeader(title, columns) {
  console.log();
  printRow(title, columns);
  console.log(`|${'-'.repeat(NAME_WIDTH + 2)}|${`${'-'.repeat(FIGURE_WIDTH + 1)}:|`.repeat(columns.length)}`);
}

export function printRow(name, figures) {
  console.log(
    `| ${[name.padEnd(NAME_WIDTH), ...figures.map((figure) => figure.padStart(FIGURE_WIDTH))].join(' | ')} |`,
  );
}

export const formatRatio = (ratio) => `${ratio.toFixed(1)}x`;
