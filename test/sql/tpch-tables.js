import { Decimal } from 'millrace/sdk';
import { dice } from '../support/dice.js';

const DAY = 86_400_000;
const MONEY = 'decimal(15,2)';

function typeOf(value) {
  if (value instanceof Date) return 'date';
  return typeof value === 'object' ? MONEY : { number: 'bigint', string: 'string' }[typeof value];
}

/** The columns of TPC-H's tables that its queries 1, 3, 5, 6, 10 and 12 read, with made-up values. */
export function tpchTables(seed, orderCount) {
  const roll = dice(seed);
  const rows = (count, make) => roll.several(count, count, make);
  const cents = (least, most) => new Decimal(roll.between(least, most)).dividedBy(100);
  const after = (date, least, most) => new Date(date.getTime() + roll.between(least, most) * DAY);
  const region = ['AFRICA', 'ASIA', 'EUROPE'].map((r_name, r_regionkey) => ({ r_regionkey, r_name }));
  const nation = rows(6, (key) => ({ n_nationkey: key, n_name: `Nation ${key}`, n_regionkey: key % 3 }));
  const supplier = rows(20, (key) => ({ s_suppkey: key, s_nationkey: roll.between(0, 5) }));
  const customer = rows(orderCount / 10, (key) => ({
    c_custkey: key,
    c_name: `Customer ${key}`,
    c_address: `Street ${roll.between(1, 99)}`,
    c_nationkey: roll.between(0, 5),
    c_phone: `${roll.between(100, 999)}`,
    c_acctbal: cents(-99_999, 999_999),
    c_mktsegment: roll.pick(['BUILDING', 'FURNITURE']),
    c_comment: roll.pick(['quick', 'slow']),
  }));
  const orders = rows(orderCount, (key) => ({
    o_orderkey: key,
    o_custkey: roll.pick(customer).c_custkey,
    o_orderdate: after(new Date('1992-01-01'), 0, 2400),
    o_orderpriority: roll.pick(['1-URGENT', '2-HIGH', '3-MEDIUM', '5-LOW']),
    o_shippriority: 0,
  }));
  const lineitem = orders.flatMap(({ o_orderkey, o_orderdate }) =>
    roll.several(1, 7, () => {
      const l_shipdate = after(o_orderdate, 1, 121);
      return {
        l_orderkey: o_orderkey,
        l_suppkey: roll.between(0, 19),
        l_quantity: new Decimal(roll.between(1, 50)),
        l_extendedprice: cents(90_000, 10_000_000),
        l_discount: cents(0, 10),
        l_tax: cents(0, 8),
        l_returnflag: roll.pick(['A', 'N', 'R']),
        l_linestatus: roll.pick(['F', 'O']),
        l_shipdate,
        l_commitdate: after(o_orderdate, 30, 90),
        l_receiptdate: after(l_shipdate, 1, 30),
        l_shipmode: roll.pick(['AIR', 'MAIL', 'RAIL', 'SHIP']),
      };
    }),
  );
  const described = (rows) => ({
    rows,
    columns: Object.fromEntries(Object.entries(rows[0]).map(([name, value]) => [name, typeOf(value)])),
  });
  const tables = { region, nation, supplier, customer, orders, lineitem };
  return Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, described(rows)]));
}
