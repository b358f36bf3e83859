import { MAX_RECORD_LENGTH } from 'millrace/sdk';
import { describe, expect, test } from 'vitest';
import { read, write } from './formats.js';

const TRADE = { symbol: 'string', price: 'double', sold: 'bool' };
const TRADES = [
  ['A', 1.5, true],
  ['B c', 1200.25, false],
];

describe('files as people save them', () => {
  test.each([
    ['clean', 'symbol,price,sold\nA,1.5,true\nB c,1200.25,false\n'],
    ['no last line end', 'symbol,price,sold\nA,1.5,true\nB c,1200.25,false'],
    ['mixed line ends', 'symbol,price,sold\r\nA,1.5,true\rB c,1200.25,false\n'],
    ['other order, case and columns', 'SOLD,note,Price,Symbol\ntrue,x,1.5,A\nfalse,,1200.25,B c\n'],
    ['semicolons and decimal commas', 'symbol;price;sold\nA;1,5;TRUE\nB c;1.200,25;FALSE\n'],
    ['a sep= line', 'sep=^\nsymbol^price^sold\nA^1.5^yes\nB c^1200.25^no\n'],
    ['tabs', 'symbol\tprice\tsold\nA\t1.5\t1\nB c\t1200.25\t0\n'],
    ['a title', 'Trades,,\nprice\n\nsymbol,price,sold\nA,1.5,true\nB c,1200.25,false\n'],
    ['empty rows', '\nsymbol,price,sold\n,,\nA,1.5,true\n  \nB c,1200.25,false\n,,\n'],
    ['padded cells', ' symbol , price,sold\nA  , 1.5 , true\n "B c" ,1200.25 ,false\n'],
    ['all quoted, with thousands', '"symbol","price","sold"\n"A","1.5","true"\n"B c","1,200.25","false"\n'],
    ['a delimiter after each row', 'symbol,price,sold\nA,1.5,true,\nB c,1200.25,false,\n'],
  ])('%s', (_, text) => {
    expect(read('csv', TRADE, text)).toMatchObject({ rows: TRADES, errors: [] });
  });

  test('without a header, columns go by position', () => {
    const text = 'A,1.5,true\nB c,1200.25,false\n';
    expect(() => read('csv', TRADE, text)).toThrow(/no column symbol, price, sold.*header=false/);
    expect(read('csv', TRADE, text, { header: false }).rows).toEqual(TRADES);
  });

  test('a missing or repeated column is named', () => {
    expect(() => read('csv', TRADE, 'symbol,prise,sold\nA,1,true\n')).toThrow(/no column price\. It has .*"prise"/);
    expect(() => read('csv', TRADE, 'symbol,Price,PRICE,sold\n')).toThrow('more than one column price');
  });

  test('a name matches without its spaces, but an exact one wins', () => {
    expect(read('csv', { orderId: 'int' }, 'Order ID\n7\n').rows).toEqual([[7]]);
    expect(read('csv', { a: 'int', A: 'int' }, 'A,a\n1,2\n').rows).toEqual([[2, 1]]);
  });

  test('padding stays on request', () => {
    expect(read('csv', { a: 'string' }, 'a\n x \n', { trim: false }).rows).toEqual([[' x ']]);
  });
});

describe('bad rows', () => {
  test('each is reported with its line, and the rest is read', () => {
    const text = 'symbol,price,sold\n"two\nlines",1,true\nA,n/a,true\nB,2\nC,1,5,true\nD,3,false,\nE,4,false\n';
    const { rows, lines, errors } = read('csv', TRADE, text);
    expect(rows.map(([symbol]) => symbol)).toEqual(['two\nlines', 'E']);
    expect(lines).toEqual([2, 8]);
    expect(errors).toEqual([
      '4: price: expected double, got "n/a"',
      '5: expected 3 cells, found 2',
      '6: expected 3 cells, found 4',
      '7: expected 3 cells, found 4',
    ]);
  });

  test.each([
    ['the end of the file', 'B,2,true\n', 1],
    ['a later quote', '"B",2,true\n', 1],
    ['the size limit', `${'B'.repeat(1015)},2,true\n`.repeat(MAX_RECORD_LENGTH / 1000 + 1), 8389],
  ])('a quote left open until %s costs one line', (_, rest, count) => {
    const { rows, errors } = read('csv', TRADE, ['symbol,price,sold\n"A,1,true\n', rest]);
    expect(rows).toHaveLength(count);
    expect(errors).toEqual([expect.stringMatching(/^2: a quoted cell is not closed/)]);
  });

  test('a line without end is refused at the limit', () => {
    const pieces = ['a\n', ...Array(9).fill('x'.repeat(2 ** 20))];
    expect(() => read('csv', { a: 'string' }, pieces)).toThrow('longer than');
  });
});

describe('null and empty', () => {
  const PAIR = { id: 'int', text: 'string' };

  test('P19: empty is not null', () => {
    const rows = [
      [1, ''],
      [2, null],
      [3, 'a,"b"'],
      [4, '\\N'],
      [null, null],
    ];
    const text = write('csv', PAIR, rows);
    expect(text).toBe('id,text\n1,""\n2,\n3,"a,""b"""\n4,"\\N"\n\\N,\\N\n');
    expect(read('csv', PAIR, text).rows).toEqual(rows);
  });

  test('a quoted empty cell is null where the type is not text', () => {
    expect(read('csv', PAIR, 'id,text\n"",""\n').rows).toEqual([[null, '']]);
  });
});

test('formulas are written as they are, and for a spreadsheet as text that reads back', () => {
  const schema = { text: 'string', n: 'int' };
  const rows = [
    ['=1+1', -1],
    ["'@x", 2],
    ["'plain", 3],
  ];
  expect(write('csv', schema, rows)).toBe("text,n\n=1+1,-1\n'@x,2\n'plain,3\n");
  const guarded = write('csv', schema, rows, { spreadsheet: true });
  expect(guarded).toBe("\ufefftext,n\n'=1+1,-1\n''@x,2\n'plain,3\n");
  expect(read('csv', schema, guarded.slice(1), { spreadsheet: true }).rows).toEqual(rows);
});
