// Reading and writing every format through SQL, against DuckDB. For a format that it lacks, it gets the rows as CSV.
import { rmSync, writeFileSync } from 'node:fs';
import { missingRows, namesOf } from '../coverage.mjs';
import { logLine, VISIT_TYPES, visits, WIDE_TYPES, wideRows } from '../data.mjs';
import { db, duck, duckQuery, load } from '../databases.mjs';
import { leastCost, remembered } from '../timing.mjs';

const SHAPES = {
  usual: () => [visits(60_000), VISIT_TYPES],
  small: () => [visits(100), VISIT_TYPES],
  wide: () => [wideRows(6000), WIDE_TYPES],
  nulls: () => [wideRows(6000, 0.8), WIDE_TYPES],
  long: () => [visits(4000, { words: 400 }), VISIT_TYPES],
  text: () => [visits(60_000).map((visit) => ({ text: logLine(visit) })), { text: 'string' }],
};
const LABELS = { usual: '', small: ', 100 rows', wide: ', 60 columns', nulls: ', mostly null', long: ', long texts' };
const DUCKDB_OPTIONS = { csv: '', tsv: "(DELIMITER '\t')", json: '(ARRAY true)', jsonl: '', parquet: '' };

const tableOf = remembered(async (shape) => {
  const [rows, types] = SHAPES[shape]();
  await load(`${shape}_rows`, rows, types);
  return { table: `${shape}_rows`, rows, columns: Object.keys(types) };
});

const peerFormat = (format) => (format in DUCKDB_OPTIONS ? format : 'csv');
const peerOf = (format) => (format in DUCKDB_OPTIONS ? 'DuckDB' : 'DuckDB, CSV');

async function writeOurs(table, format, file) {
  rmSync(file, { force: true, recursive: true });
  await db.query(
    `DROP TABLE IF EXISTS o; CREATE EXTERNAL TABLE o STORED AS ${format} LOCATION '${file}' AS SELECT * FROM ${table}`,
  );
}

async function writeTheirs(table, format) {
  const file = `${table}.${peerFormat(format)}`;
  await duck.run(`COPY ${table} TO '${file}' ${DUCKDB_OPTIONS[peerFormat(format)]}`);
  return file;
}

/** `ours` and `theirs` get the table, do what is not timed, and give the work that is. */
function fileRow(name, format, shape, ours, theirs) {
  const time = (prepare) => async () => {
    const loaded = await tableOf(shape);
    return (await leastCost(await prepare(loaded))) / loaded.rows.length;
  };
  const baseline = { name: peerOf(format), measure: time(theirs) };
  return { name: name + (LABELS[shape] ?? ''), unit: 'row', measure: time(ours), baseline };
}

const writeRow = (format, shape) =>
  fileRow(
    `write ${format}`,
    format,
    shape,
    ({ table }) =>
      () =>
        writeOurs(table, format, `written.${format}`),
    ({ table }) =>
      () =>
        writeTheirs(table, format),
  );

/** A file of the table for Millrace to read, which is DuckDB's own where it can write one. */
async function sampleOf({ table, rows }, format) {
  if (format in DUCKDB_OPTIONS) return writeTheirs(table, format);
  const file = `${table}.${format}`;
  if (format === 'xml') await writeOurs(table, format, file);
  else writeFileSync(file, rows.map(({ text }) => `${text}\n`).join(''));
  return file;
}

function readRow(format, shape, only) {
  const selection = (columns) => (only ?? columns).map((column) => `max(${column})`);
  async function ours(loaded) {
    await db.register('sample', await sampleOf(loaded, format), undefined, { format });
    const columns = (await db.columns('SELECT * FROM sample')).map(({ name }) => `"${name}"`);
    return () => db.query(`SELECT ${selection(columns)} FROM sample`);
  }
  async function theirs({ table, columns }) {
    const file = await writeTheirs(table, format);
    return () => duckQuery(`SELECT ${selection(columns)} FROM '${file}'`);
  }
  return fileRow(`read ${format}${only ? ', two columns' : ''}`, format, shape, ours, theirs);
}

const COMMON = ['csv', 'jsonl', 'parquet'];
const WRITTEN = [...COMMON, 'tsv', 'json', 'xml', 'lines'];
const READ = [...WRITTEN, 'weblog'];

function shapesOf(format) {
  if (COMMON.includes(format)) return Object.keys(LABELS);
  return format === 'lines' || format === 'weblog' ? ['text'] : ['usual'];
}

export const rows = [
  ...READ.flatMap((format) => shapesOf(format).map((shape) => readRow(format, shape))),
  ...COMMON.map((format) => readRow(format, 'usual', ['visitor', 'amount'])),
  ...WRITTEN.flatMap((format) => shapesOf(format).map((shape) => writeRow(format, shape))),
  ...missingRows(namesOf('extractor'), READ),
  ...missingRows(namesOf('outputer'), WRITTEN),
];
