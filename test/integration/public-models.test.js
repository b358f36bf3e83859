import { existsSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { database } from 'millrace';
import { describe, it } from 'vitest';
import { expectClose, readTable } from '../models/support.js';

const folder = fileURLToPath(new URL('../../../shared/samples/pmml/', import.meta.url));
const tables = existsSync(folder) ? readdirSync(folder).filter((name) => /\.[ct]sv$/.test(name)) : [];

describe.skipIf(tables.length === 0)('a public model gives its published predictions', () => {
  it.each(tables)('%s', async (table) => {
    const rows = readTable(folder + table);
    const db = await database();
    await db.register('inputs', rows);
    const model = folder + table.replace(/\.[ct]sv$/, '.pmml');
    const results = await db.query(
      `SELECT t.result FROM inputs LATERAL VIEW ml:predict('${model}', 'object') t AS result`,
    );
    expectClose(
      results.map(({ result }) => result),
      rows.map((row) => row.prediction ?? row.predict),
    );
  });
});
