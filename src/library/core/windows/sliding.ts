import { window } from '../../../sdk/index.js';
import { atLeast } from '../arguments.js';

const length = window({
  name: 'length',
  description: 'The last `size` events.',
  params: { size: 'const int' },
  order: 'fifo',
  shape(site) {
    const count = atLeast(site, 'size', 0);
    return count === 0 ? undefined : { kind: 'slide', count };
  },
  // Only `length(0)` comes here.
  onRow(ctx, row) {
    ctx.keep(row);
    ctx.expire(row);
    ctx.reset();
  },
});

const time = window({
  name: 'time',
  description: 'The events of the last `duration`.',
  params: { duration: 'const long' },
  order: 'fifo',
  shape: (site) => ({ kind: 'slide', duration: atLeast(site, 'duration', 0) }),
});

const timeLength = window({
  name: 'timeLength',
  description: 'The events of the last `duration`, but no more than the last `size`.',
  params: { duration: 'const long', size: 'const int' },
  order: 'fifo',
  shape: (site) => ({ kind: 'slide', duration: atLeast(site, 'duration', 0), count: atLeast(site, 'size', 1) }),
});

const externalTime = window({
  name: 'externalTime',
  description: 'The events of the last `duration`, by a time that the events carry. Only a new event expires others.',
  params: { time: 'whole?', duration: 'const long' },
  order: 'fifo',
  shape: (site) => ({ kind: 'slide', duration: atLeast(site, 'duration', 0), time: 'time' }),
});

export const slidingWindows = [length, time, timeLength, externalTime];
