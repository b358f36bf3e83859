import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { FlinkError } from './flink-error.js';

export const HOST = '127.0.0.1';

/** Below those that systems hand out for port 0 and for outgoing connections. */
const [FIRST, COUNT] = [20_000, 10_000];

/**
 * Ports for a program that will listen on them later. One that the system had chosen, it could meanwhile give to another.
 * Each one's UDP twin stays bound until this process ends, which keeps other callers off it.
 */
export async function reservePorts(count: number): Promise<number[]> {
  const ports: number[] = [];
  for (let step = 0; ports.length < count; step++) {
    if (step === COUNT) throw new FlinkError(`No port from ${FIRST} to ${FIRST + COUNT - 1} is free on ${HOST}`);
    const port = FIRST + ((process.pid + step) % COUNT);
    if (await reserve(port)) ports.push(port);
  }
  return ports;
}

async function reserve(port: number): Promise<boolean> {
  const twin = createSocket('udp4').unref();
  try {
    await once(twin.bind(port, HOST), 'listening');
    const trial = createServer().listen(port, HOST);
    await once(trial, 'listening');
    await once(trial.close(), 'close');
    return true;
  } catch {
    twin.close();
    return false;
  }
}
