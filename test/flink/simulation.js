import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as readFiles from '../../dist/flink/kinds/read-files.js';
import * as stage from '../../dist/flink/kinds/stage.js';
import * as writeFiles from '../../dist/flink/kinds/write-files.js';
import { seekableBytes } from '../../dist/sdk/table-file.js';

const KINDS = { 'read files': readFiles, stage, 'write files': writeFiles };
const END = Number.POSITIVE_INFINITY;

/** Ends an attempt, as the loss of a task manager would. */
class Crash extends Error {}

export function unpack(files, folder) {
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
}

/**
 * Plays Flink's part for a job with one file source, with the workers' code in this process. Channels deliver in an order
 * that `roll` picks, checkpoints are aligned, and after some of them the job is restored at another parallelism.
 */
export async function simulate(job, roll) {
  let checkpoint = { position: 0, states: new Map(), output: '', errors: '' };
  let attempts = 0;
  for (;;) {
    const attempt = new Attempt(job, roll, checkpoint, 1 + ((attempts + roll(2)) % 3));
    attempts++;
    try {
      return { ...(await attempt.run()), attempts };
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      checkpoint = attempt.checkpoint;
    }
  }
}

class Attempt {
  tasks = [];

  constructor(job, roll, checkpoint, parallelism) {
    Object.assign(this, { job, roll, checkpoint, parallelism, output: checkpoint.output, errors: checkpoint.errors });
  }

  async run() {
    for (const [node, { shards = 1 }] of this.job.nodes.entries()) {
      const count = Math.min(shards, this.parallelism);
      for (let index = 0; index < count; index++) {
        const own = [...Array(shards).keys()].filter((shard) => Math.floor((shard * count) / shards) === index);
        this.tasks.push({ node, index, own, channels: new Map(), watermark: -END });
      }
    }
    for (const sender of this.tasks) {
      for (const task of this.targetsOf(sender)) task.channels.set(sender, { queue: [], watermark: -END });
    }
    const [source, ...workers] = this.tasks;
    for (const task of workers) {
      const shards = new Map(task.own.map((shard) => [shard, this.checkpoint.states.get(`${task.node} ${shard}`)]));
      const context = { ...this.contextOf(task), task: task.index, shards };
      task.worker = await KINDS[this.job.nodes[task.node].kind].openTask(context);
    }
    await this.read(source);
    while (await this.deliver());
    return { output: this.output, errors: this.errors };
  }

  async read(source) {
    const broadcast = (item) => this.broadcast(source, item);
    let errors = '';
    await readFiles.readSplit({
      ...this.contextOf(source),
      report: (lines) => {
        errors += lines;
      },
      split: 0,
      position: this.checkpoint.position,
      open: (location) => seekableBytes(readFileSync(location.replace('file:', ''))),
      endRound: (position, watermark) => {
        broadcast({ watermark });
        if (position === this.checkpoint.position || this.roll(4) === 0) return;
        broadcast({ barrier: { position, states: new Map(), output: '', errors, passed: 0 } });
        errors = '';
      },
    });
    broadcast({ watermark: END });
    this.sourceErrors = errors;
  }

  contextOf(task) {
    task.output = [];
    task.errors = '';
    return {
      job: this.job,
      node: task.node,
      send: (node, shard, ...parts) => {
        const target = this.tasks.find((each) => each.node === node && each.own.includes(shard));
        target.channels.get(task).queue.push({ shard, bytes: Buffer.concat(parts) });
      },
      write: (...parts) => task.output.push(...parts),
      report: (lines) => {
        task.errors += lines;
      },
    };
  }

  targetsOf({ node }) {
    return this.tasks.filter((task) => this.job.nodes[node].to.includes(task.node));
  }

  broadcast(sender, item) {
    for (const task of this.targetsOf(sender)) task.channels.get(sender).queue.push(item);
  }

  /** Delivers a few items of one channel. False when all are empty. */
  async deliver() {
    const isOpen = ({ queue }) => queue.length > 0 && !queue[0].barrier;
    const ready = this.tasks.flatMap((task) => {
      const channels = [...task.channels.values()];
      const isAligned = channels.length > 0 && channels.every(({ queue }) => queue[0]?.barrier);
      return isAligned ? [[task]] : channels.filter(isOpen).map((channel) => [task, channel]);
    });
    if (ready.length === 0) {
      for (const task of this.tasks) this.collect(task, this);
      this.errors += this.sourceErrors;
      return false;
    }
    const [task, channel] = ready[this.roll(ready.length)];
    if (!channel) await this.save(task);
    for (let left = 1 + this.roll(40); channel && left > 0 && isOpen(channel); left--) {
      const item = channel.queue.shift();
      if (item.bytes) await task.worker.receive(item.shard, item.bytes);
      else await this.pass(task, channel, item.watermark);
    }
    return true;
  }

  async pass(task, channel, watermark) {
    channel.watermark = watermark;
    const least = Math.min(...Array.from(task.channels.values(), (each) => each.watermark));
    if (least === task.watermark) return;
    task.watermark = least;
    await (least === END ? task.worker.end() : task.worker.advance(least));
    this.broadcast(task, { watermark: least });
  }

  async save(task) {
    const [{ barrier }] = Array.from(task.channels.values(), ({ queue }) => queue.shift());
    for (const [shard, state] of await task.worker.checkpoint())
      barrier.states.set(`${task.node} ${shard}`, Buffer.from(state));
    this.collect(task, barrier);
    this.broadcast(task, { barrier });
    if (++barrier.passed < this.tasks.length - 1) return;
    this.output += barrier.output;
    this.errors += barrier.errors;
    const isFirst = this.checkpoint.position === 0;
    this.checkpoint = { ...barrier, output: this.output, errors: this.errors };
    if (isFirst || this.roll(3) > 0) throw new Crash();
  }

  collect(task, into) {
    into.output += Buffer.concat(task.output.splice(0));
    into.errors += task.errors;
    task.errors = '';
  }
}
