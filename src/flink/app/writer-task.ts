import { spellFields } from '../../plan/spell.js';
import type { Awaitable, Field, NamedRow } from '../../sdk/index.js';
import type { JobNode } from '../job.js';
import { Inbox, type SavedInbox } from '../rows/inbox.js';
import { loadShard, saveShard } from '../rows/saved.js';
import { AT_END } from '../rows/stamp.js';
import type { Task, TaskContext } from '../worker/task.js';
import { eventMaker } from './routing.js';

/** Turns rows into what a sink takes. A part is all that one checkpoint commits. */
export interface Part {
  write(event: NamedRow, time: number): void;
  /** Sends what has been written to the sink. */
  flush(): void;
  end(): void;
}

interface SavedWriter {
  readonly inbox: SavedInbox;
  readonly hasWritten: boolean;
}

/** Puts one stream's rows in order and writes them. If none ever come, it writes one part that is empty. */
export function openWriter(
  context: TaskContext<unknown>,
  fields: readonly Field[],
  begin: () => Awaitable<Part>,
): Task {
  const { name } = context.job.nodes[context.node] as JobNode;
  const layout = spellFields(fields);
  const types = fields.map(({ type }) => type);
  const eventOf = eventMaker(fields);
  const values: unknown[] = fields.map(() => null);
  const inboxes = new Map<number, Inbox>();
  let hasWritten = false;
  let part: Part | undefined;
  for (const [shard, bytes] of context.shards) {
    const saved = loadShard<SavedWriter>(name, layout, bytes);
    inboxes.set(shard, new Inbox(() => types, saved?.inbox));
    hasWritten ||= saved?.hasWritten ?? false;
  }

  function writeRows(inbox: Inbox, watermark: number, into: Part): void {
    for (let row = inbox.peek(watermark); row; row = inbox.peek(watermark)) {
      into.write(eventOf(row.read(values)), row.timestamp ?? Date.now());
      inbox.step(row);
    }
    inbox.tidy();
  }
  async function advance(watermark: number): Promise<void> {
    for (const inbox of inboxes.values()) {
      if (!inbox.peek(watermark)) continue;
      part ??= await begin();
      writeRows(inbox, watermark, part);
    }
    part?.flush();
  }
  function endPart(): void {
    hasWritten ||= part !== undefined;
    part?.end();
    part = undefined;
  }
  return {
    receive: (shard, bytes) => inboxes.get(shard)?.add(bytes),
    advance,
    checkpoint() {
      endPart();
      return [...inboxes].map(([shard, inbox]) => [shard, saveShard(layout, { inbox: inbox.save(), hasWritten })]);
    },
    async end() {
      await advance(AT_END);
      if (!hasWritten && inboxes.has(0)) part ??= await begin();
      endPart();
    },
  };
}
