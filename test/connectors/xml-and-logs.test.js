import { describe, expect, test } from 'vitest';
import { openXmlReader } from '../../dist/connectors/xml/reader.js';
import { openXmlWriter } from '../../dist/connectors/xml/writer.js';
import { read } from './formats.js';

const WHOLE = { '': 'any' };
const fieldsOf = (schema) => Object.entries(schema).map(([name, type]) => ({ name, type }));

function readXml(pieces, options = {}, schema = WHOLE) {
  const rows = [];
  const reader = openXmlReader({
    fields: fieldsOf(schema),
    options,
    emit: (row) => rows.push(...row),
    reject: (message) => rows.push(message),
  });
  for (const piece of [pieces].flat()) reader.read(piece);
  reader.end();
  return rows;
}

describe('xml', () => {
  const ORDERS =
    '<r xmlns:x="u"><x:o id="1"><n>a &amp; <![CDATA[<b>]]></n><l>1</l><l>2</l></x:o><s><o id="2">t</o></s></r>';

  test('records are the children of the root, wherever the text is cut', () => {
    const expected = [{ '@id': '1', n: 'a & <b>', l: ['1', '2'] }, { o: { '@id': '2', '#text': 't' } }];
    expect(readXml(ORDERS)).toEqual(expected);
    expect(readXml([...ORDERS])).toEqual(expected);
  });

  test('a path chooses the records, in either layout or as typed columns', () => {
    expect(readXml(ORDERS, { record: '/r/s/o', layout: 'streamsets', 'keep-name': true })).toEqual([
      { o: { 'attr|id': '2', value: 't' } },
    ]);
    expect(readXml(ORDERS, { record: 'o' }, { id: 'int', l: 'array<int>' })).toEqual([1, [1, 2]]);
    expect(() => readXml(ORDERS, { record: 'order' })).toThrow('there is <x:o>');
  });

  test('no entity of a DTD is expanded, and depth is bounded', () => {
    expect(() => readXml('<!DOCTYPE r [<!ENTITY e SYSTEM "notes.txt">]><r><a>&e;</a></r>')).toThrow('never expanded');
    expect(() => readXml('<a>'.repeat(1000))).toThrow('nest more than');
    expect(() => readXml('<r><a>')).toThrow('not well-formed');
  });

  test('what is written reads back, and a name that XML lacks is refused', () => {
    const record = { '@id': '"\n', n: '<&>\r', l: ['1', '2'] };
    const parts = [];
    const writer = openXmlWriter({ fields: fieldsOf(WHOLE), options: {}, write: (part) => parts.push(part) });
    writer.write({ '': JSON.stringify(record) });
    expect(() => writer.write({ '': '{"a b":1}' })).toThrow('cannot be a name');
    writer.end();
    expect(readXml(parts)).toEqual([record]);
  });
});

test('weblog reads both layouts, and rejects other lines', () => {
  const log = [
    '::1 - - [02/Mar/2026:09:15:02 +0100] "GET /a HTTP/1.1" 200 - "-" "say \\"hi\\"" 0.2',
    'host - j doe [02/Mar/2026:09:15:03 -0400] "-" 408 5',
    'oops',
  ].join('\r\n');
  expect(read('weblog', { timestamp: 'timestamp', request: 'string', bytes: 'long', agent: 'string' }, log)).toEqual({
    rows: [
      [new Date('2026-03-02T08:15:02Z'), '/a', null, 'say \\"hi\\"'],
      [new Date('2026-03-02T13:15:03Z'), null, 5, null],
    ],
    lines: [1, 2],
    errors: ['3: the line is not in the common or combined log format'],
  });
});

test('lines keeps blank lines and spaces', () => {
  expect(read('lines', { text: 'string' }, [' a\r', '\n\nb\n']).rows).toEqual([[' a'], [''], ['b']]);
});

test('with empty-is-null=false, empty cells and \\N are text', () => {
  expect(read('csv', { a: 'string', b: 'string' }, 'a,b\n,\\N\n', { 'empty-is-null': false }).rows).toEqual([
    ['', '\\N'],
  ]);
});
