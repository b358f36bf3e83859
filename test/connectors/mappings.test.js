import fc from 'fast-check';
import { compile } from 'millrace';
import { mapping, sink, source } from 'millrace/sdk';
import { expect, test } from 'vitest';
import { running } from './transports.js';

const STOCK = 'symbol string, price float, volume long';
const ACME = { symbol: 'ACME', price: 55.5, volume: 100 };

async function decoded(map, payloads, fields = STOCK, functions = []) {
  const messages = payloads.map((payload) => ({ payload, properties: { key: '7' } }));
  const given = source({ name: 'given', mapping: 'passThrough', run: (ctx) => ctx.deliver(messages) });
  const text = `@source(type='given', @map(${map})) define stream S (${fields});`;
  const { app, events, errors } = await running(text, { functions: [given, ...functions] });
  await app.sourcesEnded();
  return { events, errors: errors.map(({ message }) => message) };
}

async function encoded(map, events, fields = STOCK, functions = []) {
  const payloads = [];
  const kept = sink({
    name: 'kept',
    mapping: 'passThrough',
    send: (_, all) => payloads.push(...all.map((each) => each.payload)),
  });
  const text = `@sink(type='kept', @map(${map})) define stream S (${fields});`;
  const { app, send, errors } = await running(text, { functions: [kept, ...functions] });
  send(...events);
  await app.drain();
  return [...payloads, ...errors.map(({ message }) => message)];
}

test.each([
  ["type='json'", '{"event":{"symbol":"ACME","price":55.5,"volume":100}}'],
  ["type='csv'", 'ACME,55.5,100\n'],
  ["type='csv', header='true', delimiter=';'", 'symbol;price;volume\nACME;55.5;100\n'],
  ["type='xml'", '<events><event><symbol>ACME</symbol><price>55.5</price><volume>100</volume></event></events>'],
  ["type='text'", 'symbol:"ACME",\nprice:55.5,\nvolume:100'],
  ["type='keyvalue'", ACME],
])("%s has Siddhi's shape both ways", async (map, payload) => {
  expect(await encoded(map, [ACME])).toEqual([payload]);
  expect(await decoded(map, [payload])).toEqual({ events: [ACME], errors: [] });
});

test.each([
  ["type='json'", Buffer.from('\ufeff[{"symbol":"ACME","price":"55.5","volume":100,"more":1}]')],
  [
    "type='json', enclosing.element='$.all', @attributes(symbol='firm.name', price='$.p[0]', volume='v')",
    '{"all":[{"firm":{"name":"ACME"},"p":[55.5],"v":100}]}',
  ],
  ["type='csv', @attributes(symbol='2', price='0', volume='1')", '55.5 , 100,"ACME",more'],
  ["type='text'", "symbol:'ACME', price:55.5,\r\nvolume:100\r\n"],
  [
    String.raw`type='text', regex.A='(\p{Upper}+)\s([\d.]+)', regex.B='volume\s(\d+)', @attributes('A[1]', 'A[2]', 'B')`,
    'ACME 55.5 volume 100',
  ],
  [
    "type='xml', namespaces='d=urn:d', enclosing.element='//all', @attributes(symbol='firm/@id', price='d:p', volume='/one/v')",
    '<all xmlns:x="urn:d"><one><firm id="ACME"/><x:p>55.5</x:p><v>100</v></one></all>',
  ],
  [
    "type='xml', enclosing.element='/events/event', @attributes('symbol', 'price', 'volume')",
    '<events><event><symbol>ACME</symbol><price>55.5</price><volume>100</volume></event></events>',
  ],
  [
    "type='xml', enclosing.element='/all', @attributes('firm/@id', 'p', 'v')",
    '<all><one><firm/><firm id="ACME"/><p>5<b>5</b>.5</p><v>100</v></one></all>',
  ],
  ["type='keyvalue', @attributes('s', 'p', 'v')", new Map(Object.entries({ s: 'ACME', p: 55.5, v: 100 }))],
])('%s reads its message', async (map, payload) => {
  expect(await decoded(map, [payload])).toEqual({ events: [ACME], errors: [] });
});

test('trp: reads a property, and a long stays exact', async () => {
  const map = "type='json', @attributes(a='a', key='trp:key', b='b', none='trp:none')";
  const { events } = await decoded(
    map,
    ['{"a":9007199254740993,"b":{"c":1}}'],
    'a long, key int, b string, none string',
  );
  expect(events).toEqual([{ a: 9007199254740993n, key: 7, b: '{"c":1}', none: null }]);
});

test.each([
  [
    "type='json'",
    ['{"n":1}', '{"n":', '[{"m":1},{"n":2}]', Buffer.of(0xff), '{"n":"x"}'],
    [/JSON/, /n: it is missing/, /UTF-8/, /n: expected/],
  ],
  ["type='csv'", ['1\n3,4\n2', '"1'], [/expected 1 cell, got 2/, /quote/]],
  [
    "type='xml'",
    [
      '<event><n>1</n></event>',
      '<event>',
      '<!DOCTYPE a [<!ENTITY b "2">]><event><n>&b;</n></event>',
      '<events><event><n>2</n></event></events>',
    ],
    [/well-formed/, /entity/],
  ],
  ["type='text', event.grouping.enabled='true'", ['n:1\n~~~~~~~~~~\nn:2', 'what'], [/name:value/]],
])('%s makes error records of bad messages, and goes on', async (map, payloads, faults) => {
  const errors = faults.map((fault) => expect.stringMatching(fault));
  expect(await decoded(map, payloads, 'n int')).toEqual({ events: [{ n: 1 }, { n: 2 }], errors });
});

test('a message may hold JSON lines', async () => {
  expect((await decoded("type='json'", ['{"n":1}\r\n{"n":2}\n'], 'n int')).events).toEqual([{ n: 1 }, { n: 2 }]);
});

test('a missing attribute can be null', async () => {
  expect((await decoded("type='json', fail.on.missing.attribute='false'", ['{}'], 'n int')).events).toEqual([
    { n: null },
  ]);
});

test.each([
  [
    `type='json', enclosing.element='$.all', @payload("""{"s":"a {{symbol}}","v":{"p":{{price}}}}""")`,
    '{"all":{"s":"a ACME","v":{"p":55.5}}}',
  ],
  ["type='csv', @payload(symbol='0', price='2', volume='1')", 'ACME,100,55.5\n'],
  [
    `type='xml', enclosing.element='<all>', @payload("<s p='{{price}}'>{{symbol}}</s>")`,
    "<all><s p='55.5'>ACME</s></all>",
  ],
  ["type='text', @payload('{{symbol}} is at {{{price}}}')", 'ACME is at 55.5'],
  ["type='keyvalue', @payload(a='price', b='{{volume}}', c='x{{symbol}}')", { a: 55.5, b: 100, c: 'xACME' }],
])('%s fills its template', async (map, payload) => {
  expect(await encoded(map, [ACME])).toEqual([payload]);
});

const TRICKY = ['"', "'", '\\', ',', '\n', ' ', '<', '&', ']]>', '{{s}}', ':', 'null', '\\N', 'é', '🌊', 'a'];
const texts = fc
  .sample(fc.array(fc.constantFrom(...TRICKY), { maxLength: 5 }), { seed: 8, numRuns: 300 })
  .map((parts) => parts.join(''));

test.each([
  ...['json', 'csv', 'xml', 'text'].map((type) => [`type='${type}'`, `type='${type}'`, [null]]),
  [`type='json', @payload("""{"s":"{{s}}","t":{{t}}}""")`, "type='json'", []],
  [`type='xml', @payload("<a s='{{s}}'><![CDATA[{{t}}]]></a>")`, "type='xml', @attributes('@s', '.')", []],
])('any text comes through %s as it was', async (out, back, more) => {
  const events = [...texts, ...more].map((s) => ({ s, t: s }));
  const payloads = await encoded(out, events, 's string, t string');
  expect(await decoded(back, payloads, 's string, t string')).toEqual({ events, errors: [] });
});

test("a user's mapping may work on bytes", async () => {
  const octet = mapping({
    name: 'octet',
    body: 'bytes',
    decoder: (ctx) => (bytes) => ctx.emit([bytes[0]]),
    encoder: () => (event) => Uint8Array.of(event.n),
  });
  const payloads = await encoded("type='octet'", [{ n: 200 }], 'n int', [octet]);
  expect((await decoded("type='octet'", payloads, 'n int', [octet])).events).toEqual([{ n: 200 }]);
});

test.each([
  ["@sink(type='log', @map(type='jsn'))", 'Did you mean "json"'],
  ["@sink(type='log', @map(type='json', pretty='true'))", 'pretty is not one of its options'],
  ["@sink(type='log', @map(type='text', @payload('{{m}}')))", '{{m}} is no attribute'],
  ["@sink(type='log', prefix='{{n}}')", 'prefix cannot vary'],
  ["@sink(type='log', @distribution(strategy='broadcast'))", 'does not support @distribution'],
  ["@sink(type='log', on.error='STREAM')", '@OnError'],
  ["@sink(type='file', file.uri='x', @map(type='keyvalue'))", "does not support @map(type='keyvalue')"],
  ["@source(type='http', @map(type='json', @attributes(m='a')))", '"m", which is no attribute'],
  ["@source(type='http', @map(type='text', @attributes(n='A')))", 'needs the option regex.A'],
  ["@source(type='http', ssl.verify.client='require')", 'ssl.verify.client is not one of its options'],
  ["@source(type='http', basic.auth.enabled='true')", 'basic.auth.username'],
  ["@source(type='file', file.uri='x', action.after.process='delete')", "needs tailing='false'"],
])('%s is refused', async (annotation, message) => {
  await expect(compile(`${annotation} define stream S (n int);`)).rejects.toThrow(message);
});
