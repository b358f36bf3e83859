import { workerData } from 'node:worker_threads';
import type { BridgeReply, BridgeStart, BridgeWorkerData } from './bridge.js';
import { messageOf } from './errors.js';

const { module, data, port, replied }: BridgeWorkerData = workerData;

function reply(message: BridgeReply): void {
  port.postMessage(message);
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
}

// Standard output is for results.
console.log = console.info = console.debug = console.error;

// The calling thread is blocked, so it cannot see the worker's own events.
process.on('uncaughtException', (error) => reply({ problem: messageOf(error), fatal: true }));
process.on('exit', () => reply({ problem: 'the worker ended before it answered', fatal: true }));

const { start }: { start: BridgeStart<unknown, unknown, unknown> } = await import(module);
const answer = await start(data);
port.on('message', async (request) => {
  try {
    reply({ value: await answer(request) });
  } catch (error) {
    reply({ problem: messageOf(error), fatal: false });
  }
});
reply({ value: undefined });
