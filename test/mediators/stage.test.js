import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { pipeline } from 'millrace';
import { expect, test } from 'vitest';
import { jsonLines, millrace, project } from '../cli/millrace.js';

const EXAMPLE = fileURLToPath(new URL('../../examples/orders/', import.meta.url));

async function run(stages, values) {
  const flow = await pipeline(JSON.stringify({ stages }));
  const seen = { values: [], attributes: [], errors: [] };
  flow.on((value, { attributes }) => {
    seen.values.push(value);
    seen.attributes.push(attributes);
  });
  flow.onError(({ message }) => seen.errors.push(message));
  for (const value of values) flow.send(value);
  flow.end();
  return seen;
}

test('the orders example shows its four scenarios', async () => {
  const orders = readFileSync(`${EXAMPLE}orders.xml`, 'utf8').trim();
  const [, commandLine] = /^npx millrace (.*)$/m.exec(readFileSync(`${EXAMPLE}README.md`, 'utf8'));
  expect(jsonLines((await millrace(EXAMPLE, commandLine)).stdout)).toEqual([
    {
      sibling: `${orders}<batch>B-17</batch>`,
      child: orders.replace('</orders>', '<batch>B-17</batch>$&'),
      volume: orders.replace('open</comment>', '$&<volume>250</volume>'),
      bySymbol: orders.replace('day</comment>', '$&<volume>250</volume>'),
    },
  ]);
});

test('properties come from the record and go to its header, and a fault is an error record', async () => {
  const xml = `<property name="old" expression="//n"/><enrich><source type="property" property="n"/><target xpath="//n"/></enrich>`;
  const mediate = { xml, field: '/body', properties: { n: "${record:value('/n')}" }, attributes: 'old' };
  expect(await run([{ mediate }], [{ n: 2, body: '<n>1</n>' }, { body: '<m/>' }, {}])).toEqual({
    values: [{ n: 2, body: '<n>2</n>' }],
    attributes: [{ old: '1' }],
    errors: [expect.stringContaining('matches no node'), expect.stringContaining('no field /body')],
  });
});

test('fields that the mediators leave alone keep their types', async () => {
  const stages = [
    { convert: { '/n': 'short' } },
    {
      mediate:
        '<enrich><source type="inline">{"added": true}</source><target action="child" xpath="json-eval($)"/></enrich>',
    },
    { set: { '/type': "${record:type('/n')}" } },
  ];
  const at = new Date(0);
  expect((await run(stages, [{ n: 1, at }])).values).toEqual([{ n: 1, at, added: true, type: 'SHORT' }]);
});

test.each([
  ['{ file: wrong.xml }', 'wrong.xml:2:1: There is no mediator <log>'],
  ['{ file: absent.xml }', 'annot read absent.xml'],
  ['<log/>', 'p.yaml:2:14'],
  ['{ field: /a }', 'either as "xml" or in a "file"'],
])('mediate: %s is a compile error', async (settings, message) => {
  const { run } = project({ 'p.yaml': `stages:\n  - mediate: ${settings}`, 'wrong.xml': '\n<log/>' });
  expect(await run('check p.yaml')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("the mediators leave the process's own copy of the XPath package as it is", async () => {
  const xml = '<property name="id" expression="//id"/>';
  const { attributes } = await run([{ mediate: { xml, attributes: 'id' } }], [{ id: 7 }]);
  expect(attributes).toEqual([{ id: '7' }]);
  const nodes = new (createRequire(import.meta.url)('xpath').XNodeSet)();
  nodes.addArray(Array.from({ length: 100 }, () => ({})));
  expect(nodes).not.toHaveProperty('members');
});
