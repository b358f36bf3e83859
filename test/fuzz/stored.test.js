import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, loadProject, ManualClock } from 'millrace';
import { expect, test } from 'vitest';
import { folderWith } from '../catalog/support.js';
import { lister } from '../support/aggregates.js';
import { damage, expectProperOutcomes } from './damage.js';

const fixture = (name) => readFileSync(new URL(`../${name}`, import.meta.url));

test('a damaged snapshot is refused', async () => {
  const snapshot = fixture('engine/fixtures/version-2.snapshot');
  const text = fixture('engine/fixtures/version-1.siddhi').toString();
  await expectProperOutcomes({ runs: 25, errors: ['SnapshotError'] }, async (roll) => {
    const restore = damage(snapshot, roll);
    await compile(text, { ...lister(['merge']), restore, clock: new ManualClock(0) });
    expect(restore.subarray(8)).toEqual(snapshot.subarray(8));
  });
});

test('a damaged bundle is refused before its code runs', async () => {
  const bundle = fixture('catalog/fixtures/version-1.millrace');
  const folder = folderWith({ 'plugins/a.millrace': bundle });
  await expectProperOutcomes({ runs: 150, errors: ['DefinitionError'] }, async (roll) => {
    const damaged = damage(bundle, roll);
    writeFileSync(join(folder, 'plugins/a.millrace'), damaged);
    (await loadProject(folder)).catalog.find(['scalar'], 'Twice');
    expect(damaged).toEqual(bundle);
  });
});
