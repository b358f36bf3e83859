import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sqlLibrary } from '../../dist/library/sql/index.js';
import { sampleDatabase, valuesOf } from './support.js';

const PAGE = readFileSync(new URL('../../docs/sql.md', import.meta.url), 'utf8');

test.each(Array.from(PAGE.matchAll(/^```sql\n(.*?)^```$/gms), ([, code]) => code))(
  'the page shows the rows of %s',
  async (code) => {
    const db = await sampleDatabase();
    await db.register('sales', [
      { city: 'Oslo', amount: 10, tags: ['new', 'web'] },
      { city: 'Oslo', amount: 30, tags: [] },
      { city: 'Lima', amount: 25, tags: null },
    ]);
    const rows = await valuesOf(db, code);
    expect(rows.map((row) => `-- ${row.map(String).join(', ')}`)).toEqual(code.match(/^-- .*/gm));
  },
);

test('every built-in is described, and is on the page', () => {
  const lacking = sqlLibrary.filter(
    ({ name, description }) => !description || !(name.startsWith('sql:') || PAGE.includes(`\`${name}\``)),
  );
  expect(lacking.map(({ name }) => name)).toEqual([]);
});
