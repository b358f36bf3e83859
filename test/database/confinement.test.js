import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { database } from 'millrace';
import { afterAll, expect, test } from 'vitest';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'millrace-confined-')));
const [inside, outside] = [join(root, 'tables'), join(root, 'tables-private')];
for (const folder of [join(inside, 'linked'), outside]) mkdirSync(folder, { recursive: true });
writeFileSync(join(inside, 'open.csv'), 'a\n1\n');
writeFileSync(join(outside, 'secret.csv'), 'a\nhunter2\n');
symlinkSync(outside, join(inside, 'door'));
symlinkSync(join(outside, 'secret.csv'), join(inside, 'linked', 'secret.csv'));
symlinkSync(join(outside, 'new'), join(inside, 'dangling'));
const db = await database({ confineTo: inside, warehouse: join(root, 'warehouse') });

afterAll(async () => {
  await db.close();
  rmSync(root, { recursive: true });
});

test('files inside can be read, written and added', async () => {
  await db.query(`CREATE TABLE copy STORED AS csv LOCATION '${inside}/copy' AS SELECT * FROM '${inside}/o*.csv'`);
  await db.query(`INSERT INTO copy VALUES (2); ADD FILE '${inside}/open.csv'`);
  expect(await db.query('SELECT sum(a) AS total FROM copy')).toEqual([{ total: 3 }]);
});

const PATHS = [
  `${outside}/secret.csv`,
  `${outside}/missing.csv`,
  `${outside}/*.csv`,
  `${inside}/../tables-private/secret.csv`,
  `${inside}/door/secret.csv`,
  `${inside}/door`,
  `${inside}/dangling`,
  `${inside}/linked/secret.csv`,
];
const GATHERING = [`${inside}/linked`, `${inside}/*/secret.csv`, `${inside}/**`, `${inside}/{../tables-private,x}/*`];

test.each([...PATHS, ...GATHERING].map((path) => path.replace(root, '')))('%s is no table', async (name) => {
  const path = root + name;
  for (const sql of [
    `SELECT * FROM '${path}'`,
    `DESCRIBE '${path}'`,
    `CREATE EXTERNAL TABLE t (a string) STORED AS csv LOCATION '${path}'`,
    `CREATE TABLE t STORED AS csv LOCATION 'file://${path}' AS SELECT 1 AS a`,
  ])
    await expect(db.query(sql), sql).rejects.toThrow('outside the folder');
  expect(readdirSync(outside)).toEqual(['secret.csv']);
});

test.each(PATHS.map((path) => path.replace(root, '')))('%s is no resource or model', async (name) => {
  const path = root + name;
  for (const sql of [
    `ADD FILE '${path}'`,
    `SELECT pmml:score('${path}', 1)`,
    `CREATE OR REPLACE TEMPORARY FUNCTION f AS 'pmml:score'; SELECT f('${path}', 1)`,
    `SELECT geo:findCityFromIP('192.0.2.1', '${path}')`,
    `SELECT nlp:findNameEntityTypeViaDictionary('PERSON', '${path}', 'text')`,
  ])
    await expect(db.query(sql), sql).rejects.toThrow('outside the folder');
});

test('a `..` after a link leads where the system takes it', async () => {
  const path = `${inside}/door/../tables-private/secret.csv`;
  await expect(db.query(`SELECT pmml:score('${path}', 1)`)).rejects.toThrow('outside the folder');
});

test('no service is called', async () => {
  await expect(db.query("SELECT geo:geocode('Paris', 'elsewhere')")).rejects.toThrow('cannot be given here');
});
