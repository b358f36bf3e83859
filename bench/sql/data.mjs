// The tables and queries of the SQL benchmark.
export const CUSTOMERS = 100_000;

export const fee = (price, volume) => Math.max(1, price * volume * 0.001);

/** Each has the least ratio to each peer that it should reach. The column `checked` is summed, to compare the engines. */
export const QUERIES = {
  scalar: { sql: 'SELECT sum(fee(price, volume)) AS checked FROM trades', targets: { duckdb: 2, alasql: 3 } },
  group: {
    sql: 'SELECT symbol, count(*) AS n, sum(price) AS checked, max(volume) AS most FROM trades GROUP BY symbol',
    targets: { alasql: 3 },
  },
  'group, many keys': {
    sql: 'SELECT customer, count(*) AS n, sum(price) AS checked FROM trades GROUP BY customer',
    targets: { alasql: 3 },
  },
  join: {
    sql: 'SELECT c.region, sum(t.price) AS checked FROM trades t JOIN customers c ON t.customer = c.id GROUP BY c.region',
    targets: { alasql: 3 },
  },
  'sort 500,000': {
    sql: 'SELECT symbol, price, volume AS checked FROM trades WHERE id < 500000 ORDER BY price',
    targets: { alasql: 3 },
  },
};

/** The same trades each time. */
export function* trades(count) {
  const symbols = Array.from({ length: 1000 }, (_, index) => `S${index}`);
  let state = 1;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return (state % limit) | 0;
  };
  for (let id = 0; id < count; id++) {
    yield {
      id,
      symbol: symbols[below(1000)],
      price: (1 + below(100_000)) / 100,
      volume: 1 + below(500),
      customer: below(CUSTOMERS),
    };
  }
}

export function tables(count) {
  return {
    trades: {
      types: { id: 'int', symbol: 'varchar', price: 'double', volume: 'int', customer: 'int' },
      rows: [...trades(count)],
    },
    customers: {
      types: { id: 'int', region: 'varchar' },
      rows: Array.from({ length: CUSTOMERS }, (_, id) => ({ id, region: `R${id % 20}` })),
    },
  };
}
