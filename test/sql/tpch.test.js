import { Decimal } from 'millrace/sdk';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { spelt, twins } from './oracle.js';
import { tpchTables } from './tpch-tables.js';

const REVENUE = 'sum(l_extendedprice * (1 - l_discount))';

/** After the TPC-H specification, with its validation parameters. */
const QUERIES = {
  1: `SELECT l_returnflag, l_linestatus, sum(l_quantity) AS sum_qty, sum(l_extendedprice) AS sum_base_price,
        ${REVENUE} AS sum_disc_price, sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
        avg(l_quantity) AS avg_qty, avg(l_extendedprice) AS avg_price, avg(l_discount) AS avg_disc, count(*) AS count_order
      FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
      GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus`,
  3: `SELECT l_orderkey, ${REVENUE} AS revenue, o_orderdate, o_shippriority FROM customer, orders, lineitem
      WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
        AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
      GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10`,
  5: `SELECT n_name, ${REVENUE} AS revenue FROM customer, orders, lineitem, supplier, nation, region
      WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey AND c_nationkey = s_nationkey
        AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'ASIA'
        AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1994-01-01' + INTERVAL '1' YEAR
      GROUP BY n_name ORDER BY revenue DESC`,
  6: `SELECT sum(l_extendedprice * l_discount) AS revenue FROM lineitem
      WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR
        AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24`,
  10: `SELECT c_custkey, c_name, ${REVENUE} AS revenue, c_acctbal, n_name, c_address, c_phone, c_comment
      FROM customer, orders, lineitem, nation
      WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND o_orderdate >= DATE '1993-10-01'
        AND o_orderdate < DATE '1993-10-01' + INTERVAL '3' MONTH AND l_returnflag = 'R' AND c_nationkey = n_nationkey
      GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment ORDER BY revenue DESC LIMIT 20`,
  12: `SELECT l_shipmode,
        sum(CASE WHEN o_orderpriority = '1-URGENT' OR o_orderpriority = '2-HIGH' THEN 1 ELSE 0 END) AS high_line_count,
        sum(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH' THEN 1 ELSE 0 END) AS low_line_count
      FROM orders, lineitem
      WHERE o_orderkey = l_orderkey AND l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate
        AND l_shipdate < l_commitdate AND l_receiptdate >= DATE '1994-01-01'
        AND l_receiptdate < DATE '1994-01-01' + INTERVAL '1' YEAR
      GROUP BY l_shipmode ORDER BY l_shipmode`,
};

let db;
beforeAll(async () => {
  db = await twins(tpchTables(1, 1000));
});
afterAll(() => db.close());

test.each(Object.entries(QUERIES))("TPC-H query %s gives DuckDB's result", async (_, sql) => {
  const [ours, theirs, texts] = [await db.ours(sql), await db.theirs(sql), await db.theirTexts(sql)];
  expect(theirs.flat().length).toBeGreaterThan(0);
  expect(theirs.flat()).not.toContain(null);
  expect(spelt(ours, true)).toEqual(spelt(theirs, true));

  // DuckDB spells its decimals as texts, and they must agree digit for digit. Its averages are doubles.
  const exact = texts
    .flat()
    .flatMap((text, index) => (typeof text === 'string' && Decimal.isDecimal(ours.flat()[index]) ? [index] : []));
  expect(exact.map((index) => ours.flat()[index])).toEqual(exact.map((index) => new Decimal(texts.flat()[index])));
});
