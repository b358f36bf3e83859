import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../catalog/file-errors.js';
import { HostError } from '../api.js';

const PATIENCE = 5000;
const RETRY = 25;

/**
 * Waits until no other process has this folder, such as the worker of a server that was just killed, and holds it until
 * this one ends. The lock is a listening socket, which the system frees however its process ends.
 */
export async function lockFolder(folder: string): Promise<void> {
  const name = `millrace-${createHash('sha256').update(realpathSync(folder)).digest('hex').slice(0, 24)}`;
  const nameless = { linux: `\0${name}`, win32: `\\\\.\\pipe\\${name}` }[process.platform as string];
  const address = nameless ?? path.join(tmpdir(), name);
  for (let waited = 0; waited < PATIENCE; waited += RETRY) {
    try {
      await once(createServer((socket) => socket.destroy()).listen(address), 'listening');
      return;
    } catch (error) {
      if (!hasCode(error, 'EADDRINUSE')) throw error;
    }
    if (!nameless && (await isAbandoned(address))) rmSync(address, { force: true });
    await sleep(RETRY);
  }
  throw new HostError('unavailable', `Another process is using ${folder}`);
}

function isAbandoned(address: string): Promise<boolean> {
  return once(connect(address), 'connect').then(
    () => false,
    (error) => hasCode(error, 'ECONNREFUSED'),
  );
}
