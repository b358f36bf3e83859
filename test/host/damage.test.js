import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheckpoint, writeCheckpoint } from '../../dist/host/store/checkpoint.js';
import { Log } from '../../dist/host/store/log.js';
import { folderWith } from '../catalog/support.js';

const BODIES = Array.from({ length: 12 }, (_, n) => `[{"n":${n}}]`);

/** Three segments, each with two groups of two entries. */
async function writeLog(folder) {
  const log = await Log.create(folder);
  for (let n = 0; n < BODIES.length; n += 2) {
    if (n % 4 === 0) await log.rotate();
    await log.append(
      n,
      Array(2).fill({ kind: 'request', stream: 'In' }),
      BODIES.slice(n, n + 2).map((body) => Buffer.from(body)),
    );
  }
  await log.close();
}

const damages = fc.record({
  kind: fc.constantFrom('flip', 'zero', 'cut', 'insert', 'append', 'repeat'),
  at: fc.nat(),
  bytes: fc.uint8Array({ minLength: 1, maxLength: 40 }),
});

function damaged(original, { kind, at: anywhere, bytes }) {
  const at = anywhere % original.length;
  const [before, after] = [original.subarray(0, at), original.subarray(at)];
  const parts = {
    flip: [before, Buffer.of(after[0] ^ (1 << (bytes[0] % 8))), after.subarray(1)],
    zero: [before, Buffer.alloc(Math.min(bytes.length, after.length)), after.subarray(bytes.length)],
    cut: [before],
    insert: [before, bytes, after],
    append: [original, bytes],
    repeat: [original, after],
  };
  return Buffer.concat(parts[kind]);
}

test('a damaged log is refused, or else loses only its end', async () => {
  const folder = folderWith({});
  await writeLog(folder);
  const files = readdirSync(folder).map((name) => [path.join(folder, name), readFileSync(path.join(folder, name))]);
  const property = fc.asyncProperty(fc.nat(2), damages, async (which, damage) => {
    for (const [index, [file, bytes]] of files.entries())
      writeFileSync(file, index === which ? damaged(bytes, damage) : bytes);
    const warnings = [];
    const outcome = await Log.open(folder, 0, (message) => warnings.push(message)).catch((error) => error);
    if (outcome instanceof Error)
      return void expect(outcome).toMatchObject({ code: 'damaged', message: expect.stringContaining('.log') });
    const [log, tail] = outcome;
    await log.close();
    expect(tail.map(({ body }) => String(body))).toEqual(which < 2 ? BODIES : BODIES.slice(0, tail.length));
    // A file that was cut between two writes looks like one to which no more was written.
    if (tail.length < BODIES.length && damage.kind !== 'cut') expect(warnings).toHaveLength(1);
  });
  await fc.assert(property, { seed: 8, numRuns: 150 });

  for (const [file, bytes] of files) writeFileSync(file, bytes);
  for (const [file] of files.slice(0, 2).reverse()) {
    rmSync(file);
    await expect(Log.open(folder, 0, () => {})).rejects.toMatchObject({ code: 'damaged' });
  }
});

test('a damaged checkpoint is refused, or else reads as it was written', async () => {
  const folder = folderWith({});
  const checkpoint = {
    version: { text: 'app' },
    entry: 3,
    time: 9,
    positions: { a: 2n ** 60n },
    state: Buffer.from('state'),
  };
  await writeCheckpoint(folder, checkpoint);
  const file = path.join(folder, 'checkpoint');
  const original = readFileSync(file);
  const property = fc.asyncProperty(damages, async (damage) => {
    writeFileSync(file, damaged(original, damage));
    const outcome = await readCheckpoint(folder).catch((error) => error);
    expect(outcome).toMatchObject(outcome instanceof Error ? { code: 'damaged' } : checkpoint);
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});
