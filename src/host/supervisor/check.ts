import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Deployment } from '../api.js';
import { type ProcessOptions, WorkerProcess } from './worker-process.js';

/** Compiles a deployment in a process and a folder that last no longer. */
export async function compileApart(options: ProcessOptions, deployment: Deployment): Promise<void> {
  const folder = await mkdtemp(path.join(tmpdir(), 'millrace-check-'));
  const worker = new WorkerProcess({ ...options, folder }, false, () => {});
  try {
    await worker.call('check', deployment);
  } finally {
    await worker.kill();
    await rm(folder, { recursive: true, force: true });
  }
}
