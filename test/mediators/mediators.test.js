import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { CompileError, mediators, ProcessingError } from 'millrace';
import { describe, expect, it } from 'vitest';
import { project } from '../cli/millrace.js';

const BOX = '<box id="1"><a>x</a><b><c>y</c></b><a>z</a></box>';
const SHIP = {
  name: 'Tern',
  code: '007',
  crew: [{ age: 41 }, { age: 29 }, { age: 35 }],
  ports: ['Oslo'],
  log: [],
  extra: {},
  'a b': null,
};

const enrich = (source, target, inline = '') =>
  `<enrich><source ${source}>${inline}</source><target ${target}/></enrich>`;
const inline = (content, target) => enrich('type="inline"', target, content);
const apply = async (configuration, payload, properties) => (await mediators(configuration)).apply(payload, properties);

describe('XML', () => {
  it.each([
    [
      'moves an element that has later siblings',
      enrich('clone="false" xpath="//a[1]"', 'xpath="//c"'),
      '<box id="1"><b><a>x</a></b><a>z</a></box>',
    ],
    [
      'replaces an element by its own child',
      enrich('clone="false" xpath="//c"', 'xpath="//b"'),
      '<box id="1"><a>x</a><c>y</c><a>z</a></box>',
    ],
    ['keeps an element that replaces itself', enrich('clone="false" xpath="//b"', 'xpath="//b"'), BOX],
    ['takes a union in document order', enrich('xpath="//c | //a"', 'type="body"'), '<a>x</a><c>y</c><a>z</a>'],
    ['counts back along a reverse axis', enrich('xpath="//a[2]/preceding-sibling::*[1]/c"', 'type="body"'), '<c>y</c>'],
    [
      'escapes a text',
      enrich(`xpath="fn:concat(//c, '&lt;&amp;&quot;')"`, 'xpath="//@id"'),
      BOX.replace('"1"', '"y&lt;&amp;&quot;"'),
    ],
    ['fills placeholders', inline('<n xmlns="">{//c}-{//@id}</n>', 'type="body"'), '<n>y-1</n>'],
    [
      'reads a stored entry',
      `<localEntry key="k"><n xmlns=""/></localEntry>${enrich('type="inline" key="k"', 'type="body"')}`,
      '<n/>',
    ],
    [
      'writes through get-property',
      enrich('xpath="//b"', `xpath="get-property('p')"`) + enrich('xpath="$ctx:p/c"', 'type="body"'),
      '<c>y</c>',
    ],
    ['turns into JSON', inline('{"c": "{//c}", "id": {//@id}}', 'type="body"'), { c: 'y', id: 1 }],
  ])('%s', async (_, configuration, result) => {
    expect(await apply(configuration, BOX)).toEqual(result);
  });

  it('keeps what a name means wherever it is put', async () => {
    const payload = '<o xmlns="urn:o" xmlns:t="urn:t" xmlns:i="urn:i"><e i:type="t:int"/></o>';
    const configuration =
      inline('<n xmlns=""/>', 'xmlns:o="urn:o" action="child" xpath="//o:e"') +
      enrich('xpath="$body/*/*"', 'type="body"');
    expect(await apply(configuration, payload)).toBe(
      '<e xmlns="urn:o" xmlns:t="urn:t" xmlns:i="urn:i" i:type="t:int"><n xmlns=""/></e>',
    );
  });

  it('starts each message afresh', async () => {
    const { apply } = await mediators(`<property name="bag"><bag xmlns=""/></property>
      ${enrich('xpath="//c"', 'type="property" property="bag" action="child"')}${enrich('clone="false" type="property" property="bag"', 'type="body"')}`);
    expect([apply(BOX), apply(BOX)]).toEqual(['<bag><c>y</c></bag>', '<bag><c>y</c></bag>']);
  });

  it.each([
    [enrich('clone="false" xpath="//b"', 'action="child" xpath="//c"'), 'cannot be moved into itself'],
    [inline('x', 'xpath="/box"'), 'start the path with // or $body/'],
    [inline('x', 'xpath="json-eval($.a)"'), 'needs a JSON payload'],
  ])('%s faults the message', async (configuration, message) => {
    const error = await apply(`\n${configuration}`, BOX).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProcessingError);
    expect(error.message).toMatch(/^mediators:2:1: enrich: /);
    expect(error.message).toContain(message);
  });
});

describe('JSON', () => {
  const remove = (paths) => enrich(`xpath="json-eval(${paths})"`, 'type="body" action="remove"');

  it.each([
    ['removes all matches of a filter', remove('$.crew[?(@.age > 30)]'), { crew: [{ age: 29 }] }],
    ['removes paths in turn', remove('$.crew[0], $.crew[0,1]'), { crew: [] }],
    [
      'renames a key',
      inline('years', 'type="key" xpath="json-eval($.crew[*].age)"'),
      { crew: [{ years: 41 }, { years: 29 }, { years: 35 }] },
    ],
    [
      'keeps a text a text through a property',
      enrich('xpath="json-eval($.code)"', 'type="property" property="p"') +
        enrich('type="property" property="p"', 'xpath="json-eval($.name)"'),
      { name: '007' },
    ],
    [
      'edits the XML view, and loses nothing',
      inline('30', 'xpath="//crew[2]/age"'),
      { crew: [{ age: 41 }, { age: 30 }, { age: 35 }] },
    ],
    [
      'adds an element through the XML view',
      inline('<ports xmlns="">Bergen</ports>', 'action="sibling" xpath="//ports"'),
      { ports: ['Oslo', 'Bergen'] },
    ],
  ])('%s', async (_, configuration, changes) => {
    const payload = structuredClone(SHIP);
    expect(await apply(configuration, payload)).toEqual({ ...SHIP, ...changes });
    expect(payload).toEqual(SHIP);
  });

  it('comes back from its XML view unchanged', async () => {
    const { apply } = await mediators(enrich('xpath="$body/*"', 'type="body"'));
    const payloads = fc
      .array(fc.jsonValue({ maxDepth: 3 }), { maxLength: 3 })
      .map((value) => JSON.parse(JSON.stringify(value)));
    fc.assert(
      fc.property(payloads, (payload) => void expect(apply(payload)).toEqual(payload)),
      { seed: 3, numRuns: 300 },
    );
  });

  it('keeps a value from breaking out of an inline text', async () => {
    const name = '", "admin": true, "x": "';
    const configuration = inline('{"a": "Hi {json-eval($.name)}", "b": {json-eval($.name)}}', 'type="body"');
    expect(await apply(configuration, { name })).toEqual({ a: `Hi ${name}`, b: name });
  });

  it('takes __proto__ for data, and shares nothing between matches', async () => {
    const result = await apply(inline('{"__proto__": {"x": 1}}', 'action="child" xpath="json-eval($[*])"'), [{}, {}]);
    expect(JSON.stringify(result)).toBe('[{"__proto__":{"x":1}},{"__proto__":{"x":1}}]');
    expect(Object.values(result[0])[0]).not.toBe(Object.values(result[1])[0]);
  });
});

describe('properties', () => {
  it.each([
    ['expression="//a"', 'xz'],
    ['expression="//b"', '<b><c>y</c></b>'],
    ['expression="count(//a)"', '2.0'],
    ['expression="count(//a)" type="INTEGER"', '2'],
    ['expression="$ctx:given"', 'KVN'],
    ['expression="json-eval($.box.b.c)"', 'y'],
    ['value="id-42" pattern="id-(\\d+)" group="1"', '42'],
    ['value="id-42x" pattern="id-(\\d+)"', ''],
    ['value="&lt;n/>" type="OM"', '<n/>'],
    ['action="remove"', undefined],
  ])('%s', async (attributes, text) => {
    const { run } = await mediators(`<sequence name="s"><property name="p" ${attributes}/></sequence>`);
    expect(run(BOX, { p: 'old', given: 'KVN' }).properties.p).toBe(text);
  });
});

describe('a wrong configuration', () => {
  it.each([
    ['<log/>', 'no mediator <log>'],
    ['<enrich><source type="body"/></enrich>', 'needs a <target>'],
    [enrich('xpth="//a"', 'type="body"'), 'Did you mean "xpath"?'],
    [enrich('xpath="//a["', 'type="body"'), 'is not an XPath'],
    [enrich('xpath="//q:a"', 'type="body"'), 'xmlns:q'],
    [enrich('xpath="upper-case(//a)"', 'type="body"'), 'no function upper-case'],
    [enrich('xpath="//a"', 'type="envelope"'), 'cannot go to'],
    [enrich('type="body"', 'type="body" action="remove"'), 'paths to remove'],
    [inline('', 'type="body"'), 'is empty'],
    [inline('{}', 'xpath="json-eval($)"'), 'type="body"'],
    ['<property name="n" value="x" type="INTEGER"/>', 'not of the type INTEGER'],
    ['<enrich>\n<source></enrich>', 'mediators:2:'],
    ['', 'no mediators'],
  ])('%s is refused', async (configuration, message) => {
    const error = await mediators(configuration).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CompileError);
    expect(error.message).toContain(message);
  });

  it('gives a result or a proper error when it is damaged', async () => {
    const whole = `<property name="s" expression="//a[. = 'x']"/>${inline('<n>{$ctx:s}</n>', 'action="child" xpath="$body/box/b[c]"')}`;
    await fc.assert(
      fc.asyncProperty(
        fc.nat(whole.length),
        fc.nat(3),
        fc.constantFrom('', ...`<>"'/&$:[]({}*.@ `),
        async (at, cut, put) => {
          const result = await apply(whole.slice(0, at) + put + whole.slice(at + cut), BOX).catch((error) => error);
          if (result instanceof ProcessingError) expect(result.cause).not.toBeInstanceOf(TypeError);
          else if (typeof result !== 'string') expect(result).toBeInstanceOf(CompileError);
        },
      ),
      { seed: 5, numRuns: 400 },
    );
  });
});

describe('entities and limits', () => {
  const KEEP = '<property name="p" value="v"/>';

  it('never reads an external entity or DTD', async () => {
    const { path } = project({ 'secret.txt': 'SECRET', 'outer.dtd': '<!ENTITY e "SECRET">' });
    const [secret, dtd] = ['secret.txt', 'outer.dtd'].map((name) => pathToFileURL(path(name)));
    for (const [doctype, message] of [
      [`[<!ENTITY e SYSTEM "${secret}">]`, 'external entity'],
      [`SYSTEM "${dtd}"`, 'undefined entity'],
      [`[<!ENTITY % outer SYSTEM "${dtd}"> %outer;]`, 'undefined entity'],
    ]) {
      await expect(apply(KEEP, `<!DOCTYPE a ${doctype}><a>&e;</a>`)).rejects.toThrow(message);
      await expect(mediators(`<!DOCTYPE a ${doctype}><property name="p"><a>&e;</a></property>`)).rejects.toThrow(
        message,
      );
    }
    expect(await apply(KEEP, `<!DOCTYPE a SYSTEM "${dtd}"><a/>`)).toBe('<a/>');
  });

  it('expands entities of text, within bounds', async () => {
    const tenfold = (seed, levels) => {
      const entities = Array.from({ length: levels }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`);
      return `<!DOCTYPE a [<!ENTITY e0 "${seed}">${entities.join('')}]><a>&e${levels};</a>`;
    };
    expect(await apply(KEEP, tenfold('&#233;&amp;', 1))).toBe(`<a>${'é&amp;'.repeat(10)}</a>`);
    for (const seed of ['ha', ''])
      await expect(apply(KEEP, tenfold(seed, 12))).rejects.toThrow('more than 1000000 characters');
    await expect(apply(KEEP, tenfold('&e1;', 1))).rejects.toThrow('use themselves');
  });

  it.each([
    ['<a>'.repeat(100_000), 'nest more than 500 deep'],
    ['<a>\n<b></a>', 'line 2'],
    ['plain words', 'outside any element'],
    ['{"a": 1}', 'parsed into an object'],
    [7, 'a payload is XML text'],
  ])('refuses the payload %#', async (payload, message) => {
    await expect(apply(KEEP, payload)).rejects.toThrow(message);
  });

  it('reads a payload as editors save it', async () => {
    expect(await apply(`\ufeff${KEEP}`, '\ufeff\r\n<?xml version="1.0"?>\r\n<a>1\r\n<![CDATA[<]]></a>\r\n')).toBe(
      '<a>1\n&lt;</a>',
    );
  });
});
