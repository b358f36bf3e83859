import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { loadProject, mediators, pipeline } from 'millrace';
import { test } from 'vitest';
import { inFolder } from '../database/support.js';
import { damage, expectProperOutcomes } from './damage.js';

const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url));

const CSV =
  'id,name,price,day\n1,"Mill, ""upper""",1.5,2026-01-31\n2,,\\N,2026-02-01\n9007199254740993,"two\nlines",1e3,\n';
const ROWS = [
  '{"id":1,"tags":["a","b"],"at":{"x":1.5},"note":"é\\n"}',
  '{"id":9007199254740993,"tags":[],"at":null,"note":"\\u00e9"}',
];
const FILES = {
  'a.csv': CSV,
  'a.csv.gz': gzipSync(CSV),
  'a.tsv': 'id\tname\n1\ta b\n2\t\n',
  'a.json': `[${ROWS.join(',\n')}]`,
  'a.jsonl': ROWS.join('\n'),
  'a.xml': '<rows><row id="1"><name>a &amp; b</name></row><row id="2"><name><![CDATA[<c>]]></name></row></rows>',
};

test.each(Object.keys(FILES))('a damaged %s gives rows or a proper error', async (name) => {
  const { db, at, path } = await inFolder();
  await expectProperOutcomes({ runs: 60, errors: ['CompileError', 'QueryError', 'TableError'] }, (roll) => {
    writeFileSync(path(name), damage(FILES[name], roll));
    return db.query(`SELECT * FROM ${at(name)}`);
  });
});

const PIPELINE = `parameters: { LIMIT: 10 }
stages:
  - drop: \${record:value('/n') < LIMIT}
  - set: { /twice: "\${record:value('/n') * 2}" }
  - rename: { /twice: /double }
  - convert: { /n: string }
  - remove: [/secret]
`;

test('a damaged pipeline compiles or gives a CompileError', async () => {
  await pipeline(PIPELINE);
  await expectProperOutcomes({ runs: 200, errors: ['CompileError'] }, (roll) =>
    pipeline(damage(PIPELINE, roll).toString()),
  );
});

test('damaged mediators compile or give a CompileError', async () => {
  await expectProperOutcomes({ runs: 200, errors: ['CompileError'] }, (roll) =>
    mediators(damage(example('orders/by-symbol.xml'), roll).toString()),
  );
});

test('a damaged millrace.yaml loads or gives a DefinitionError', async () => {
  const { path } = await inFolder();
  const settings = Buffer.from(
    'aliases:\n  Root: { for: "math:sqrt", parameter: p }\nnames:\n  up: java.lang.String.valueOf\nallow: [node:os]\n',
  );
  await expectProperOutcomes({ runs: 100, errors: ['DefinitionError'] }, (roll) => {
    writeFileSync(path('millrace.yaml'), damage(settings, roll));
    return loadProject(path('.'));
  });
});
