import type { Field } from '../../sdk/index.js';
import type { Batches, Rejection, Row } from './rows.js';

/** Rows without a time, and rejections, come before all others. */
export function timeOf(item: Row | Rejection): number {
  return ('values' in item ? item.time : undefined) ?? Number.NEGATIVE_INFINITY;
}

/** Sorts one input by time, holding each row until one `lateness` newer has come. A row later than that is rejected. */
export async function* inTimeOrder(batches: Batches, lateness: number, fields: readonly Field[]): Batches {
  /** In order of time, and of arrival among equals. */
  const held: Row[] = [];
  let newest = Number.NEGATIVE_INFINITY;
  for await (const batch of batches) {
    const ready: (Row | Rejection)[] = [];
    let released = 0;
    for (const item of batch) {
      const time = timeOf(item);
      if (!('values' in item)) ready.push(item);
      else if (time < newest - lateness) ready.push(tooLate(item, newest, fields));
      else {
        if (time >= newest) held.push(item);
        else held.splice(firstAfter(held, time), 0, item);
        newest = Math.max(newest, time);
        for (let next = held[released]; next && timeOf(next) <= newest - lateness; next = held[++released]) {
          ready.push(next);
        }
      }
    }
    held.splice(0, released);
    yield ready;
  }
  yield held;
}

function firstAfter(rows: readonly Row[], time: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rows[middle]?.time ?? time) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function tooLate(row: Row, newest: number, fields: readonly Field[]): Rejection {
  const [time, clock] = [timeOf(row), newest].map((each) => new Date(each).toISOString());
  const lateness = `${Math.ceil((newest - timeOf(row)) / 1000)}s`;
  const message = `the row's time, ${time}, is before that of an earlier row, ${clock}. Sort the file, or add --lateness ${lateness}`;
  return rejection(row, message, fields);
}

/** Shows the row as other error records show an event. */
export function rejection({ line, values }: Row, message: string, fields: readonly Field[]): Rejection {
  return { line, message, input: Object.fromEntries(fields.map(({ name }, index) => [name, values[index]])) };
}
