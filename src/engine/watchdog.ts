// A thread that can end its process even if a function on the main thread never returns.
import { workerData } from 'node:worker_threads';

const { server, memory }: { readonly server: number; readonly memory: number } = workerData;

setInterval(() => {
  if (process.ppid !== server || process.memoryUsage.rss() > memory) process.kill(process.pid, 'SIGKILL');
}, 200);
