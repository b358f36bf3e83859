import { readFileSync } from 'node:fs';
import { serve } from '../../flink/worker/serve.js';
import type { Kind } from '../../flink/worker/task.js';
import { reasonOf } from '../exit.js';
import { userSourceLines } from '../failure.js';

/** The code of each kind of node. */
const KINDS: Readonly<Record<string, () => Promise<Kind>>> = {
  'read files': () => import('./kinds/read-files.js'),
  'read Kafka': () => import('./kinds/read-kafka.js'),
  'write Kafka': () => import('./kinds/write-kafka.js'),
  stage: () => import('./kinds/stage.js'),
  'write files': () => import('./kinds/write-files.js'),
  scan: () => import('./kinds/scan.js'),
  'query stage': () => import('./kinds/query-stage.js'),
  'read records': () => import('./kinds/read-records.js'),
  'read topic': () => import('./kinds/read-topic.js'),
  'process records': () => import('./kinds/process-records.js'),
  'write records': () => import('./kinds/write-records.js'),
  'write messages': () => import('./kinds/write-messages.js'),
};

// Standard output leads to the operator, so what a user's function prints goes to the task manager's log.
Object.defineProperty(process, 'stdout', { value: process.stderr });
console.log = console.info = console.debug = console.error;

const job = JSON.parse(readFileSync(new URL('../../../job.json', import.meta.url), 'utf8'));
await serve(job, KINDS, (error) => [reasonOf(error), ...userSourceLines(error)].join('\n'));
process.exit();
