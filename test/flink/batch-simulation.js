const KINDS = {
  'read Kafka': await import('../../dist/flink/kinds/read-kafka.js'),
  stage: await import('../../dist/flink/kinds/stage.js'),
  'write Kafka': await import('../../dist/flink/kinds/write-kafka.js'),
  scan: await import('../../dist/flink/kinds/scan.js'),
  'query stage': await import('../../dist/flink/kinds/query-stage.js'),
  'read records': await import('../../dist/flink/kinds/read-records.js'),
  'read topic': await import('../../dist/flink/kinds/read-topic.js'),
  'write messages': await import('../../dist/flink/kinds/write-messages.js'),
  'process records': await import('../../dist/flink/kinds/process-records.js'),
  'write records': await import('../../dist/flink/kinds/write-records.js'),
};
const MOST_CRASHES = 3;

/**
 * Plays Flink's part for a bounded job with any number of sources and splits, with the workers' code in this process.
 * `roll` picks the order of the splits' rounds, when checkpoints are taken, and when the job goes back to the last of
 * them at another parallelism. Gives the committed files of each node's sink. A Kafka source reads `topic`: for each
 * partition, its parcels.
 */
export async function simulateBatch(job, roll, topic = []) {
  let committed = { positions: new Map(), states: new Map(), files: [], errors: '' };
  for (let crashes = 0; ; crashes++) {
    const attempt = new Attempt(job, committed, roll.between(1, 3));
    let isCut = false;
    for await (const _ of attempt.steps(roll, topic)) {
      if (roll.chance(0.3)) committed = await attempt.checkpoint();
      isCut = crashes < MOST_CRASHES && roll.chance(0.15);
      if (isCut) break;
    }
    if (!isCut) committed = await attempt.checkpoint();
    for (const { worker } of attempt.tasks) await worker.close?.();
    if (isCut) continue;
    const filesOf = (name) => committed.files.filter(({ node }) => job.nodes[node].name === name || !name);
    return { crashes, errors: committed.errors, files: (name) => filesOf(name).map(({ bytes }) => bytes) };
  }
}

class Attempt {
  tasks = [];

  constructor(job, { positions, states, files, errors }, parallelism) {
    Object.assign(this, { job, parallelism, errors, files: [...files] });
    Object.assign(this, { positions: new Map(positions), states: new Map(states) });
  }

  /** Yields wherever a checkpoint could fall. */
  async *steps(roll, topic) {
    const splits = [];
    for (const [node, { source, shards }] of this.job.nodes.entries()) {
      if (!source) await this.open(node, shards);
      else if (source.type === 'Kafka')
        for (const [split, parcels] of topic.entries()) splits.push(await this.roundsOfPartition(node, split, parcels));
      else for (const split of source.splits.keys()) splits.push(await this.roundsOf(node, split));
    }
    const isOpen = ({ rounds }) => rounds.length > 0;
    while (splits.some(isOpen)) {
      const split = roll.pick(splits.filter(isOpen));
      const { parcels, position, errors = '', watermark: own } = split.rounds.shift();
      split.watermark = own;
      this.errors += errors;
      for (const parcel of parcels) this.post(...parcel);
      this.positions.set(split.id, position);
      const watermark = Math.min(own, ...splits.filter(isOpen).map((each) => each.watermark ?? 0));
      await this.inTurn(({ worker }) => worker.advance(watermark - roll.between(0, 2)), roll);
      yield;
    }
    for (const task of this.tasks) {
      await this.deliver(task, roll);
      await task.worker.end();
      yield;
    }
  }

  async checkpoint() {
    await this.inTurn(async ({ node, worker, written }) => {
      for (const [shard, state, isAddition] of await worker.checkpoint()) {
        const key = `${node} ${shard}`;
        this.states.set(key, [...(isAddition ? this.states.get(key) : []), Buffer.from(state)]);
      }
      if (written.length > 0) this.files.push({ node, bytes: Buffer.concat(written.splice(0)) });
    });
    const { positions, states, files, errors } = this;
    return { positions: new Map(positions), states: new Map(states), files: [...files], errors };
  }

  async open(node, shards) {
    const count = Math.min(shards, this.parallelism);
    for (let index = 0; index < count; index++) {
      const own = [...Array(shards).keys()].filter((shard) => shard % count === index);
      const task = { node, own, written: [], channels: new Map() };
      task.worker = await KINDS[this.job.nodes[node].kind].openTask({
        job: this.job,
        node,
        task: index,
        shards: new Map(own.map((shard) => [shard, this.states.get(`${node} ${shard}`)?.[0]])),
        send: (to, shard, ...parts) => this.post(task, to, shard, Buffer.concat(parts)),
        write: (...parts) => task.written.push(...parts),
        report: (lines) => {
          this.errors += lines;
        },
      });
      for (const shard of own)
        for (const addition of this.states.get(`${node} ${shard}`)?.slice(1) ?? []) task.worker.recall(shard, addition);
      this.tasks.push(task);
    }
  }

  async roundsOf(node, split) {
    const id = `${node} ${split}`;
    const [rounds, parcels] = [[], []];
    await KINDS[this.job.nodes[node].kind].readSplit({
      job: this.job,
      node,
      split,
      position: this.positions.get(id) ?? 0,
      send: (to, shard, ...parts) => parcels.push([id, to, shard, Buffer.concat(parts)]),
      endRound: (position, watermark) => rounds.push({ position, watermark, parcels: parcels.splice(0) }),
    });
    return { id, rounds };
  }

  async roundsOfPartition(node, task, received) {
    const id = `${node} ${task}`;
    const parcels = [];
    const send = (to, shard, ...parts) => parcels.push([id, to, shard, Buffer.concat(parts)]);
    let errors = '';
    const report = (lines) => {
      errors += lines;
    };
    const worker = await KINDS[this.job.nodes[node].kind].openTask({ job: this.job, node, task, send, report });
    const start = this.positions.get(id) ?? 0;
    const rounds = received.slice(start).map((parcel, at) => {
      errors = '';
      worker.receive(0, parcel);
      worker.advance();
      return { position: start + at + 1, watermark: parcel.readDoubleBE(), parcels: parcels.splice(0), errors };
    });
    return { id, rounds };
  }

  post(sender, node, shard, bytes) {
    const { channels } = this.tasks.find((task) => task.node === node && task.own.includes(shard));
    if (!channels.has(sender)) channels.set(sender, []);
    channels.get(sender).push([shard, bytes]);
  }

  async inTurn(work, roll) {
    for (const task of this.tasks) {
      await this.deliver(task, roll);
      await work(task);
    }
  }

  /** Only the parcels of one sender keep their order. */
  async deliver({ worker, channels }, roll) {
    while (channels.size > 0) {
      const senders = [...channels.keys()];
      const sender = roll ? roll.pick(senders) : senders.at(-1);
      for (const [shard, bytes] of channels.get(sender)) await worker.receive(shard, bytes);
      channels.delete(sender);
    }
  }
}
