import { mkdirSync, writeFileSync } from 'node:fs';
import { database } from 'millrace';
import { expect, onTestFinished, test, vi } from 'vitest';
import { queryJob } from '../../dist/cli/flink/query-job.js';
import { QueryGraph } from '../../dist/flink/batch/graph.js';
import { randomQuery, randomTables } from '../sql/random-queries.js';
import { dice } from '../support/dice.js';
import { enterProject, jobOf } from './batch-cases.js';
import { simulateBatch } from './batch-simulation.js';

const ROUNDS = Number(process.env.SQL_ROUNDS ?? 1);
const QUERIES = 20;

/** Each table is a folder of small files, so that it has several splits. */
function declare(tables) {
  const declarations = Object.entries(tables).map(([name, { columns, rows }]) => {
    mkdirSync(name);
    for (let at = 0; at < rows.length; at += 4) {
      const lines = rows.slice(at, at + 4).map((row) => JSON.stringify({ ...row, dt: row.dt?.toJSON().slice(0, 10) }));
      writeFileSync(`${name}/${at + 100}.jsonl`, lines.join('\n'));
    }
    const list = Object.entries(columns).map((column) => column.join(' '));
    return `CREATE EXTERNAL TABLE ${name} (${list}) STORED AS jsonl LOCATION '${process.cwd()}/${name}';`;
  });
  return declarations.join('\n');
}

/** Workers would each unpack the same query, which is most of the time that these small jobs take. */
function shareGraphs() {
  const [graphs, of] = [new Map(), QueryGraph.of];
  const spy = vi.spyOn(QueryGraph, 'of').mockImplementation((work, ...rest) => {
    if (!graphs.has(work)) graphs.set(work, of(work, ...rest));
    return graphs.get(work);
  });
  onTestFinished(() => spy.mockRestore());
}

test.each(Array.from({ length: ROUNDS }, (_, round) => round))(
  `${QUERIES} generated queries give the rows of a local run, in its order, on tables %i`,
  async (round) => {
    await enterProject({});
    shareGraphs();
    const declarations = declare(randomTables(round));
    const db = await database({ workers: 1 });
    await db.query(declarations);
    let [withRows, crashes] = [0, 0];
    for (let seed = round * QUERIES; seed < (round + 1) * QUERIES; seed++) {
      const roll = dice(seed);
      const { sql } = randomQuery(seed);
      const columns = (await db.columns(sql)).map((_, at) => `c${at}`);
      const texts = columns.map((name) => `CAST(${name} AS string) AS ${name}`);
      const query = `SELECT ${texts} FROM (${sql}) q (${columns})`;
      const flags = { output: ['out.jsonl'] };
      const submission = await queryJob(`${declarations} ${query}`, { flags, shards: roll.between(2, 4) });
      const work = { round: roll.between(1, 5), mostCopiedRows: roll.pick([-1, -1, 6, 1000]) };
      const result = await simulateBatch(await jobOf(submission, work), roll);
      const expected = (await db.query(query)).map((row) => `${JSON.stringify(row)}\n`);
      expect(result.files().join(''), `seed ${seed}: ${sql}`).toBe(expected.join(''));
      if (expected.length > 0) withRows++;
      crashes += result.crashes;
    }
    await db.close();
    expect(withRows).toBeGreaterThan(QUERIES / 3);
    expect(crashes).toBeGreaterThan(QUERIES / 3);
  },
);
