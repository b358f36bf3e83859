// A process that ends a local cluster when its own input ends, which happens however its parent does.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';

const running = new Set<number>();
for await (const line of createInterface({ input: process.stdin })) {
  const [event, id] = line.split(' ');
  if (event === 'started') running.add(Number(id));
  else running.delete(Number(id));
}
for (const id of running) {
  try {
    process.kill(id, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
rmSync(process.argv[2] as string, { recursive: true, force: true, maxRetries: 5 });
