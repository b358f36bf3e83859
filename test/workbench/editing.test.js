import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cursorIn, DEFINITION, studioOn, TRADE, TRADES } from './support.js';

const { project, ok, call, refusal } = studioOn(
  { 'functions/trade.ts': TRADE, 'trades.csv': TRADES },
  { DB_PASSWORD: 'hunter2hunter2' },
);
const SSQL = 'CREATE INPUT STREAM Trades (symbol string, price double);\n';

describe('diagnostics', () => {
  const marked = async (path, text) =>
    (await ok('POST diagnostics', { path, text })).map(
      ({ severity, span }) => `${severity} ${text.slice(span.start, span.end)}`,
    );

  test('are those of millrace check', async () => {
    const text = `${DEFINITION}from Trades[prise > 1] select trade:fe(price, volume) as fee insert into Out;`;
    project.write('bad.siddhi', text);
    const { stderr } = await project.run(['check', 'bad.siddhi']);
    const problems = await ok('POST diagnostics', { path: 'bad.siddhi', text });
    const printed = stderr.split('\n').filter((line) => /error\[|hint:/.test(line));
    expect(printed.map((line) => line.replace(/^\S+ error|^\s+hint: /, ''))).toEqual(
      problems.flatMap(({ code, message, hint }) => [`[${code}]: ${message}`, hint]),
    );
  });

  test.each([
    ['a.ssql', `${SSQL}SELECT prise FROM Trades => CREATE OUTPUT STREAM O;`, ['error prise']],
    ['a.siddhi', "@sink(type='log', prefx='a') define stream S (a int);", [expect.stringContaining('prefx')]],
    [
      'a.siddhi',
      `${DEFINITION}from Trades[regex:matches('(', symbol)] insert into O;`,
      [expect.stringContaining("'('")],
    ],
    ['a.sql', "SELECT trade:fee(price, 1), prise FROM 'trades.csv'", ['error prise']],
    ['a.yaml', 'stages:\n  - drop: ${trade:fe(1, 2) > 1}', ['error trade:fe']],
    ['a.yaml', 'stages:\n  - drop: ${trade:fee(1, 2) > 1}', []],
    ['functions/b.ts', "const é = '🌊'; const é = 2;", ['error é']],
    [
      'functions/b.ts',
      'export const n = 1;\nexport function f(a: string) { return a; }',
      ['warning function f(a: string) { return a; }'],
    ],
    ['millrace.yaml', 'aliasses: {}', ['error aliasses']],
  ])('mark the place in %s: %s', async (path, text, places) => {
    expect(await marked(path, text)).toEqual(places);
  });

  test("do not show the server's secrets", async () => {
    const problems = await ok('POST diagnostics', {
      path: 'a.siddhi',
      text: `${DEFINITION}from \${DB_PASSWORD} insert into O;`,
    });
    expect(problems).toHaveLength(1);
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  });
});

describe('completion', () => {
  const labels = async (path, marked) =>
    (await ok('POST completions', cursorIn(path, marked))).items.map(({ label }) => label);
  const PIPELINE = 'parameters:\n  LIMIT: 1\nstages:\n  - read: trades.csv\n  - route: { big: true }\n';
  const INFERRED = `${DEFINITION}from Trades select price * 2 as twice insert into Doubled;\n`;

  test.each([
    ['a.siddhi', `${DEFINITION}from Tr‸`, ['Trades'], ['price', 'lastval']],
    ['a.siddhi', `${DEFINITION}from Trades[pr‸\nfrom Trades insert into B;`, ['price', 'trade:fee'], ['Trades']],
    ['a.siddhi', `${DEFINITION}from Trades#window.‸`, ['length', 'timeBatch'], ['sum']],
    ['a.siddhi', `${DEFINITION}from Trades ‸`, ['select', 'insert', 'join'], ['price', 'define']],
    ['a.siddhi', `${DEFINITION}from Trades select price ‸`, ['as', 'group', 'and'], ['sum']],
    ['a.siddhi', `${INFERRED}from Nowhere insert into X;\nfrom Doubled select ‸`, ['twice'], ['price']],
    ['a.siddhi', `${INFERRED}from Trades as t join Doubled as d on d.‸`, ['twice'], ['price']],
    ['a.siddhi', `${INFERRED}from every a=Doubled -> b=Trades[price > a.‸`, ['twice'], ['price']],
    [
      'a.siddhi',
      `${DEFINITION}partition with (symbol of Trades) begin\nfrom Trades select ‸ insert into O;\nend;`,
      ['price'],
      [],
    ],
    ['a.siddhi', 'define ‸', ['stream', 'table'], ['select']],
    ['a.siddhi', 'define stream S (a ‸', ['double'], ['select']],
    ['a.siddhi', "@sink(type='‸", ['log'], ['select']],
    ['a.siddhi', `${DEFINITION}-- from ‸`, [], ['Trades', 'from']],
    ['a.ssql', `${SSQL}SELECT ‸ FROM Trades`, ['price', 'sum'], []],
    ['a.sql', "SELECT t.‸ FROM 'trades.csv' t", ['symbol', 'volume'], ['sum']],
    ['a.sql', 'CREATE TABLE made (n INT);\nSELECT * FROM ‸', ['made', "'trades.csv'"], ['sum']],
    ['a.sql', 'CREATE TABLE made (n INT);\nSELECT * FROM made WHERE ‸', ['n', 'trade:fee'], []],
    ['a.sql', 'SELECT * FROM made ‸', ['WHERE', 'JOIN'], ['sum']],
    ['a.yaml', `${PIPELINE}  - ma‸`, ['mask', 'write', 'from'], ['stages']],
    ['a.yaml', `${PIPELINE}  - mask:\n      ‸`, ['fields', 'regex'], ['mask']],
    ['a.yaml', `${PIPELINE}  - hash: { fields: /a, with: ‸`, ['sha256'], ['fields']],
    ['a.yaml', `${PIPELINE}  - from: ‸`, ['route.big', 'route.default', 'read.errors'], ['route']],
    ['a.yaml', `${PIPELINE}  - drop: \${‸`, ['trade:fee', 'record:value', 'LIMIT'], ['trade:scaled']],
    ['a.yaml', `${PIPELINE}  - drop: \${record:value('‸`, ['/price'], ['trade:fee']],
    ['a.yaml', `${PIPELINE}  - keep: [/‸`, ['/symbol'], []],
    ['a.yaml', `${PIPELINE}‸`, ['rules'], ['mask']],
  ])('%s: %s', async (path, marked, wanted, unwanted) => {
    const found = await labels(path, marked);
    expect(found).toEqual(expect.arrayContaining(wanted));
    expect(found.filter((label) => unwanted.includes(label))).toEqual([]);
  });

  test("and hover know the parameters and the description of a user's function", async () => {
    const cursor = cursorIn('a.siddhi', `${DEFINITION}from Trades select trade:f‸`);
    const { span, items } = await ok('POST completions', cursor);
    expect(cursor.text.slice(span.start, span.end)).toBe('trade:f');
    const signature = 'trade:fee(price: double, volume: double): double';
    expect(items).toContainEqual({
      label: 'trade:fee',
      kind: 'function',
      detail: signature,
      description: 'Broker fee, at least 1.',
      snippet: 'trade:fee(${1:price}, ${2:volume})',
    });
    const hover = async (path, marked) => (await ok('POST hover', cursorIn(path, marked)))?.code;
    expect(await hover('a.siddhi', `${DEFINITION}from Trades select tra‸de:fee(price, 1) as f insert into O;`)).toBe(
      signature,
    );
    expect(await hover('a.siddhi', `${DEFINITION}from Trades select pri‸ce insert into O;`)).toBe('price: double');
    expect(await hover('a.siddhi', `${DEFINITION}from Tra‸des insert into O;`)).toBe(
      'Trades (symbol string, price double, volume int)',
    );
    expect(await hover('a.yaml', 'stages:\n  - drop: ${trade:f‸ee(1, 2) > 1}')).toBe(signature);
    expect(await hover('a.yaml', 'stages:\n  - ma‸sk: /a')).toBe('mask: stage');
  });

  test('answers at any place in a text that is cut short', async () => {
    const texts = {
      'a.siddhi': `@App:name('x')\n${INFERRED}from Trades#window.time(1 min) as t join Doubled on t.price > twice select 'a' as b insert into O;`,
      'a.sql': 'WITH w AS (SELECT * FROM \'trades.csv\') SELECT "price" /* c */ FROM w;',
      'a.yaml': `${PIPELINE}  - { from: route.big, set: { /a: "\${record:value('/b')}" } }\n`,
    };
    const places = fc.tuple(fc.constantFrom(...Object.keys(texts)), fc.nat(250), fc.nat(20));
    const answers = fc.asyncProperty(places, async ([path, end, back]) => {
      const text = texts[path].slice(0, end);
      const offset = Math.max(0, text.length - back);
      expect((await ok('POST completions', { path, text, offset })).span.end).toBe(offset);
    });
    await fc.assert(answers, { seed: 9, numRuns: 30 });
  });
});

describe('the diagram', () => {
  test('of an app has places, fields and counters', async () => {
    const query =
      "@info(name='fees') from Trades#window.length(2) join Limits select sum(price) as total insert into Totals";
    const text = `${DEFINITION}define table Limits (most int);\n@sink(type='log') define stream Totals (total double);\n${query};`;
    const { nodes, edges } = await ok('POST diagram', { path: 'a.siddhi', text });
    const trades = nodes.find(({ id }) => id === 'stream:Trades');
    expect(text.slice(trades.span.start, trades.span.end)).toBe(DEFINITION.trim());
    expect(trades).toMatchObject({
      isInput: true,
      fields: [{ name: 'symbol' }, { name: 'price', type: 'double' }, {}],
    });
    expect(edges.map(({ id, counter }) => [id, counter && Object.values(counter).join(' ')])).toEqual([
      ['stream:Trades→query:fees', 'streams Trades count'],
      ['table:Limits→query:fees', undefined],
      ['query:fees→stream:Totals', 'queries fees emitted'],
      ['stream:Totals→sink:1', 'streams Totals count'],
    ]);
  });

  test('of a pipeline spells out short settings, and stands while there are errors', async () => {
    const text = 'stages:\n  - read: trades.csv\n  - convert: { /price: double }\n    onError: discard\n';
    const { nodes } = await ok('POST diagram', { path: 'a.yaml', text });
    expect(nodes.map(({ id, stage }) => [id, stage.settings, stage.common])).toEqual([
      ['read', { path: 'trades.csv' }, {}],
      ['convert', [['/price', 'double']], { onError: 'discard' }],
      ['write', { path: '-' }, {}],
    ]);
    expect(nodes[1].fields).toContainEqual({ name: '/price', type: 'double' });
    const broken = await ok('POST diagram', { path: 'a.yaml', text: `${text}  - drop:\n` });
    expect(broken.edges.map(({ id }) => id)).toEqual(['read→convert', 'convert→drop', 'drop→write']);
    expect(broken.nodes[0].fields).toContainEqual({ name: '/price', type: 'string' });
  });

  test("of a pipeline calls the project's functions only once it is previewed", async () => {
    const text = "stages:\n  - read: trades.csv\n  - keep: /price\n  - set: { /fee: '${trade:fee(1, 2)}' }\n";
    const fieldCounts = async (isPreviewed) =>
      (await ok('POST diagram', { path: 'a.yaml', text, isPreviewed })).nodes.map(({ fields }) => fields.length);
    expect(await fieldCounts(false)).toEqual([4, 1, 0, 0]);
    expect(await fieldCounts(true)).toEqual([4, 1, 2, 2]);
  });
});

describe('edits of a pipeline', () => {
  const edited = async (text, ...edits) => {
    let now = text;
    for (const edit of edits) now = (await ok('POST edit', { path: 'a.yaml', text: now, edit })).text;
    return now;
  };
  const TEXT = `# Orders
stages:
    # where from
    - read: in.csv   # daily

    - mask: {fields: /card,  show: 1}  # hide it
    - set:
          # the sum
          /a: 1   # one
          /b: 'two'
    - write: out.csv
rules:
    - { on: mask, when: true }  # watch
`;

  test('build one from nothing', async () => {
    const text = await edited(
      '# Mine\n',
      { kind: 'add', key: 'read', settings: { path: 'access.log', format: 'weblog' } },
      { kind: 'add', key: 'write', settings: { path: 'out.csv' } },
      { kind: 'add', key: 'drop' },
      { kind: 'configure', stage: 'drop', settings: "${record:value('/a') == 'x: y'}" },
      { kind: 'add', key: 'keep', settings: ['/a', '/b[0]'] },
      { kind: 'add', key: 'trash', after: 'drop', lane: 'errors' },
    );
    expect(text).toBe(`# Mine
stages:
  - read:
      path: access.log
      format: weblog
  - drop: "\${record:value('/a') == 'x: y'}"
  - keep: [/a, "/b[0]"]
  - write: out.csv
  - trash: true
    from: drop.errors
`);
    expect(await ok('POST diagnostics', { path: 'a.yaml', text })).toEqual([]);
  });

  test.each([
    [
      {
        kind: 'configure',
        stage: 'set',
        settings: {
          fields: [
            ['/a', '5'],
            ['/b', 'two'],
          ],
        },
      },
      ['/a: 1', '/a: 5'],
    ],
    [
      {
        kind: 'configure',
        stage: 'set',
        settings: {
          fields: [
            ['/a', '1'],
            ['/b', 'two'],
            ['/c', 'x'],
          ],
        },
      },
      ["'two'\n", "'two'\n          /c: x\n"],
    ],
    [
      { kind: 'configure', stage: 'mask', settings: [{ fields: ['/card', '/pin'], show: ['1'] }] },
      ['/card,', '[/card, /pin],'],
    ],
    [
      { kind: 'configure', stage: 'read', common: { onError: 'stop' } },
      ['# daily\n', '# daily\n      onError: stop\n'],
    ],
    [
      {
        kind: 'configure',
        stage: 'set',
        settings: {
          fields: [
            ['/z', '1'],
            ['/b', 'two'],
          ],
        },
      },
      ['/a: 1', '/z: 1'],
    ],
    [
      {
        kind: 'configure',
        stage: 'set',
        settings: {
          fields: [
            ['/a', '1'],
            ['/b', 'two'],
          ],
          attributes: [['k', 'v']],
        },
      },
      ['/a: 1', 'fields:\n            /a: 1'],
      ["/b: 'two'", "  /b: 'two'\n          attributes:\n            k: v"],
    ],
    [
      { kind: 'rename', stage: 'mask', name: 'hide' },
      ['- mask:', '- name: hide\n      mask:'],
      ['on: mask', 'on: hide'],
    ],
    [{ kind: 'add', key: 'keep', settings: ['/a'], after: 'set' }, ['    - write', '    - keep: /a\n    - write']],
    [{ kind: 'add', key: 'set', after: 'mask' }, ['    - set:\n', '    - name: set-2\n      set:\n    - set:\n']],
    [{ kind: 'connect', from: 'read', to: 'write' }, ['out.csv\n', 'out.csv\n      from: [set, read]\n']],
    [{ kind: 'disconnect', from: 'set', to: 'write' }, ['out.csv\n', 'out.csv\n      from: []\n']],
    [{ kind: 'remove', stage: 'set' }, [/ {4}- set:.*'two'\n/s, '']],
  ])('change only what they must: %j', async (edit, ...changes) => {
    const wanted = changes.reduce((text, [old, now]) => text.replace(old, now), TEXT);
    expect(await edited(TEXT, edit)).toBe(wanted);
    expect(await edited(TEXT.replaceAll('\n', '\r\n'), edit)).toBe(wanted.replaceAll('\n', '\r\n'));
  });

  test.each([
    [
      'mask:\n      fields: /a # one\n      # short\n      length: 2',
      [{ fields: ['/a'], length: 2 }, { fields: ['/b'] }],
      'mask:\n      - fields: /a # one\n        # short\n        length: 2\n      - /b',
    ],
    ['keep: # few\n      # first\n      - /a # one\n      - "/b #no"', [], '# few\n    # first\n    keep: [] # one'],
    ['drop: | # why\n      # text\n      true', 'false', 'drop: false # why'],
  ])('keep the comments in a block that is replaced: %j', async (before, settings, after) => {
    const edit = { kind: 'configure', stage: before.slice(0, 4), settings };
    expect(await edited(`stages:\n  - ${before}\n`, edit)).toBe(`stages:\n  - ${after}\n`);
  });

  test('keep JSON as JSON, and refuse a loop', async () => {
    const json = JSON.stringify({ stages: [{ read: 'a.csv' }, { write: 'b.csv' }] }, null, 2);
    const text = await edited(json, { kind: 'add', key: 'keep', settings: ['/a'], name: 'few' });
    expect(JSON.parse(text).stages[1]).toEqual({ name: 'few', keep: '/a' });
    const loop = { kind: 'connect', from: 'set', to: 'mask' };
    expect((await refusal('POST edit', { path: 'a.yaml', text: TEXT, edit: loop })).message).toMatch(/back to it/);
  });

  test('in any order, change just the edges that they name, and lose no comment', async () => {
    const edgesOf = async (text) =>
      (await ok('POST diagram', { path: 'a.yaml', text })).edges.map(({ id }) => id).sort();
    const names = ['read', 'mask', 'set', 'write'];
    const link = fc.record({
      kind: fc.constantFrom('connect', 'disconnect'),
      from: fc.constantFrom(...names.slice(0, 3)),
      to: fc.constantFrom(...names.slice(1)),
    });
    const holds = fc.asyncProperty(fc.array(link, { maxLength: 8 }), async (edits) => {
      let text = TEXT;
      const edges = new Set(await edgesOf(text));
      for (const edit of edits) {
        const { body } = await call('POST edit', { path: 'a.yaml', text, edit });
        if (/back to it/.test(body.error?.message)) continue;
        ({ text } = body);
        edges[edit.kind === 'connect' ? 'add' : 'delete'](`${edit.from}→${edit.to}`);
      }
      // A last stage that is no destination gets standard output.
      expect((await edgesOf(text)).filter((id) => !id.endsWith('write-2'))).toEqual([...edges].sort());
      expect(text.match(/#.*/g).sort()).toEqual(TEXT.match(/#.*/g).sort());
    });
    await fc.assert(holds, { seed: 9, numRuns: 10 });
  });

  test('each kind of stage has a description and a form', async () => {
    const { kinds, common } = await ok('GET stages');
    expect(kinds.filter(({ description }) => !description)).toEqual([]);
    const order = kinds.find(({ key }) => key === 'read').form.members.find(({ name }) => name === 'order');
    expect(order).toEqual({
      name: 'order',
      required: false,
      control: { kind: 'choice', choices: ['name', 'time'], default: 'name' },
    });
    expect(common.map(({ name }) => name)).toEqual(['required', 'preconditions', 'onError']);
  });
});
