import { readFileSync } from 'node:fs';
import { userSourceLines } from '../../catalog/stack.js';
import { reasonOf } from '../../pipeline/files/exit.js';
import { log } from './log.js';
import { serve } from './serve.js';
import type { Kind } from './task.js';

/** The code of each kind of node. */
const KINDS: Readonly<Record<string, () => Promise<Kind>>> = {
  'read files': () => import('../kinds/read-files.js'),
  'read Kafka': () => import('../kinds/read-kafka.js'),
  'write Kafka': () => import('../kinds/write-kafka.js'),
  stage: () => import('../kinds/stage.js'),
  'write files': () => import('../kinds/write-files.js'),
  scan: () => import('../kinds/scan.js'),
  'query stage': () => import('../kinds/query-stage.js'),
  'read records': () => import('../kinds/read-records.js'),
  'read topic': () => import('../kinds/read-topic.js'),
  'process records': () => import('../kinds/process-records.js'),
  'write records': () => import('../kinds/write-records.js'),
  'write messages': () => import('../kinds/write-messages.js'),
};

// Standard output leads to the operator, so what a user's function prints goes to the task manager's log.
Object.defineProperties(process, { stdout: { value: log }, stderr: { value: log } });
globalThis.console = new console.Console(log);

const job = JSON.parse(readFileSync(new URL('../../../job.json', import.meta.url), 'utf8'));
await serve(job, KINDS, (error) => [reasonOf(error), ...userSourceLines(error)].join('\n'));
process.exit();
