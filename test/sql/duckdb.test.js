import { expect, test } from 'vitest';
import { spelt, twins } from './oracle.js';
import { randomQuery, randomTables } from './random-queries.js';

const ROUNDS = Number(process.env.SQL_ROUNDS ?? 10);
const QUERIES = 50;

test.each(Array.from({ length: ROUNDS }, (_, round) => round))(
  `${QUERIES} generated queries give DuckDB's results on tables %i`,
  async (round) => {
    const db = await twins(randomTables(round));
    let withRows = 0;
    for (let seed = round * QUERIES; seed < (round + 1) * QUERIES; seed++) {
      const { sql, isOrdered } = randomQuery(seed);
      const expected = spelt(await db.theirs(sql), isOrdered);
      expect(spelt(await db.ours(sql), isOrdered), `seed ${seed}: ${sql}`).toEqual(expected);
      expect(spelt(await db.ours(sql), isOrdered), `seed ${seed}, run again: ${sql}`).toEqual(expected);
      if (expected.length > 0) withRows++;
    }
    await db.close();
    expect(withRows).toBeGreaterThan(QUERIES / 3);
  },
);
