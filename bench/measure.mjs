// Takes each measurement in a process of its own, so that none inherits another's heap or compiled code.
//
// A driver gets a job (a workload with its `events` and `slices`) as JSON in its last argument.
// It prints JSON: the `seconds` that each slice took, the number of `outputs`, and their `checksum`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const WARM_UP_SLICES = 3;
const TIMED_SLICES = 5;

/** Times a workload on the engine that `driver` runs. The rate is the median slice's, in events a second. */
export function measureRate(driver, workload, events) {
  const slices = WARM_UP_SLICES + TIMED_SLICES;
  const sliceLength = Math.ceil(events / slices);
  const { seconds, outputs, checksum } = driver({ ...workload, events: sliceLength * slices, slices });
  const timed = seconds.slice(WARM_UP_SLICES).sort((a, b) => a - b);
  return { rate: sliceLength / timed[Math.floor(TIMED_SLICES / 2)], events, outputs, checksum };
}

/** The fastest of several measurements: whatever else the machine does can only slow one down. */
export function fastest(measurements) {
  return measurements.reduce((best, next) => (next.rate > best.rate ? next : best));
}

/** Runs a program on a job and returns the JSON on the last line of its output. */
export function runProcess(command, args, job, input) {
  const child = spawnSync(command, [...args, JSON.stringify(job)], { input, encoding: 'utf8' });
  if (child.status !== 0) throw new Error(`${args.at(-1)} failed: ${child.stderr || child.signal || child.error}`);
  return JSON.parse(child.stdout.trim().split('\n').at(-1));
}

function nodeDriver(script) {
  return (job) => runProcess(process.execPath, [fileURLToPath(new URL(script, import.meta.url))], job);
}

export const millrace = nodeDriver('millrace/rate.mjs');
export const crowdedMillrace = (job) => millrace({ ...job, crowded: true });
export const millraceMemory = nodeDriver('millrace/memory.mjs');
