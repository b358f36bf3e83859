import type { SeekableFile } from '../../sdk/index.js';
import type { Job, JobNode } from '../job.js';
import type { Context, Kind, Task } from './task.js';
import { address, doubles, type Message, type MessageType, openParcel, receive, send } from './wire.js';

/** In place of a node's number in a parcel. */
const [SINK, ERRORS] = [-1, -2];

type Opening = { node: number } & ({ task: number; shards: number[] } | { split: number; position: number });

/** Does the work of one task, over standard input and output, until the operator closes them. */
export async function serve(
  job: Job,
  kinds: Readonly<Record<string, () => Promise<Kind>>>,
  describe: (error: unknown) => string,
): Promise<void> {
  const saved = new Map<number, Buffer>();
  let message = receive();
  for (; message?.type === 'restore'; message = receive()) saved.set(...openParcel(message.body));
  if (!message) return;
  const opening: Opening = JSON.parse(message.body.toString());
  try {
    const { name, kind: kindName } = job.nodes[opening.node] as JobNode;
    const kind = await kinds[kindName]?.();
    if (kind && 'readSplit' in kind && 'split' in opening) {
      const endRound = (position: number, watermark: number): void => send('advance', doubles(position, watermark));
      await kind.readSplit({ ...contextOf(job, opening.node, send), ...opening, open: openFile, endRound });
      send('done');
    } else if (kind && 'openTask' in kind && 'task' in opening) {
      const shards = new Map(opening.shards.map((shard) => [shard, saved.get(shard)]));
      const answer = new Answer();
      const task = await kind.openTask({ ...contextOf(job, opening.node, answer.add), task: opening.task, shards });
      saved.clear();
      shards.clear();
      await answer.serve(task);
    } else throw new Error(`No worker can do the work of ${name}`);
  } catch (error) {
    send('fail', Buffer.from(describe(error)));
  }
}

function contextOf(job: Job, node: number, post: typeof send): Context<never> {
  return {
    job: job as Job<never>,
    node,
    send: (to, shard, ...parts) => post('parcel', address(to, shard), ...parts),
    write: (...parts) => post('parcel', address(SINK, 0), ...parts),
    report: (lines) => post('parcel', address(ERRORS, 0), Buffer.from(lines)),
  };
}

/** Holds back what a task sends while the operator is not listening, since both would then wait for the other. */
class Answer {
  private held: Parameters<typeof send>[] | undefined;

  readonly add = (type: MessageType, ...parts: readonly Uint8Array[]): void => {
    if (this.held) this.held.push([type, ...parts]);
    else send(type, ...parts);
  };

  async serve(task: Task): Promise<void> {
    this.finish();
    for (let message = receive(); message; message = receive()) {
      if (message.type === 'parcel') await task.receive(...openParcel(message.body));
      else if (message.type === 'addition') task.recall?.(...openParcel(message.body));
      else await this.give(task, message);
    }
    await task.close?.();
  }

  private async give(task: Task, { type, body }: Message): Promise<void> {
    for (const message of this.held ?? []) send(...message);
    this.held = undefined;
    if (type === 'advance') await task.advance(body.readDoubleBE());
    else if (type === 'end') await task.end();
    else
      for (const [shard, state, isAddition] of await task.checkpoint())
        send(isAddition ? 'addition' : 'state', address(0, shard), state);
    this.finish();
  }

  private finish(): void {
    send('done');
    this.held = [];
  }
}

function openFile(path: string): SeekableFile {
  const ask = (start: number, length: number): Buffer => {
    send('read', doubles(start, length), Buffer.from(path));
    // With no answer, the task has been cancelled.
    return receive()?.body ?? process.exit();
  };
  const size = ask(0, -1).readDoubleBE();
  return {
    size,
    read: (start, end) => (start < Math.min(end, size) ? ask(start, Math.min(end, size) - start) : Buffer.alloc(0)),
  };
}
