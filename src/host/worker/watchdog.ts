// A thread of its own, since the app's may be stuck in a function.
import { workerData } from 'node:worker_threads';
import type { WorkerSettings } from '../protocol.js';
import { Pulse, type SharedPulse } from './pulse.js';

const INTERVAL = 50;

const { settings, shared } = workerData as { settings: WorkerSettings; shared: SharedPulse };
const { memory, stall } = settings.limits;
const pulse = new Pulse(shared);
let last = pulse.progress;
// Rounds are counted, and no clock is read, so that a machine which was suspended is not taken for a stall.
let stuck = 0;

setInterval(() => {
  if (process.ppid !== settings.supervisor) pulse.die('outlived its server');
  if (process.memoryUsage.rss() > memory) pulse.die(`took more than ${Math.round(memory / 2 ** 20)} MB of memory`);
  if (pulse.isWaiting) return;
  const { progress } = pulse;
  stuck = progress === last ? stuck + INTERVAL : 0;
  last = progress;
  if (stuck > stall * pulse.patience) pulse.die(`was stuck for more than ${(stall * pulse.patience) / 1000} s`);
}, INTERVAL);
