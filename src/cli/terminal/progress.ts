import { STDERR } from '../../pipeline/files/descriptors.js';
import { counted } from '../../sdk/counted.js';
import { clearStatus, showStatus } from './messages.js';
import { isCapable } from './text.js';

/** In milliseconds. A run that is over sooner shows no bar at all. */
const INTERVAL = 200;
const BAR_WIDTH = 24;

export interface Progress {
  /** Absent for a pipe. */
  readonly size: number | undefined;
  readonly bytesRead: number;
  readonly rowsRead: number;
}

/** Shows how far the inputs have been read, if standard error is a terminal. Returns a function that ends that. */
export function showProgress(inputs: readonly Progress[]): () => void {
  if (inputs.length === 0 || !isCapable(STDERR)) return () => {};
  const total = (count: (input: Progress) => number): number => inputs.reduce((sum, input) => sum + count(input), 0);
  const size = total((input) => input.size ?? Number.NaN);
  const timer = setInterval(() => {
    const rows = counted(
      total((input) => input.rowsRead),
      'row',
    );
    const status = size > 0 ? `${bar(total((input) => input.bytesRead) / size)}  ${rows}` : rows;
    // A line that wraps could not be erased.
    showStatus(status.slice(0, (process.stderr.columns || 80) - 1));
  }, INTERVAL).unref();
  return () => {
    clearInterval(timer);
    clearStatus();
  };
}

function bar(fraction: number): string {
  const done = Math.min(fraction, 1);
  return `${'█'.repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${`${Math.floor(done * 100)}%`.padStart(4)}`;
}
