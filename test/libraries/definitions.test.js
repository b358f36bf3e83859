import { execFileSync } from 'node:child_process';
import { testFunction } from 'millrace/testing';
import { expect, it } from 'vitest';

const NAMESPACES = ['math', 'str', 'regex', 'time', 'map', 'list', 'json', 'unique', 'reorder', 'geo', 'nlp'];

it.each(NAMESPACES)('%s is described, and keeps its examples and the laws', async (namespace) => {
  const { library } = await import(`../../dist/library/${namespace}/index.js`);
  expect(library.filter(({ name, description }) => !description || !name.startsWith(`${namespace}:`))).toEqual([]);
  expect(await testFunction(library)).toHaveLength(library.length);
});

/** The libraries and their packages that compiling and running this selection loads. */
function loadedBy(selection) {
  const program = `
    import { Session } from 'node:inspector';
    import { compile } from 'millrace';
    const app = await compile(${JSON.stringify(`define stream S (s string); from S select ${selection} as r insert into Out;`)});
    await app.start();
    app.input('S').send({ s: '{"a":1}' });
    const session = new Session();
    session.connect();
    const urls = [];
    session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
    session.post('Debugger.enable');
    console.log(urls.join());`;
  const urls = execFileSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' });
  const names = [...NAMESPACES, 'shared'].map((name) => `library/${name}`).concat('re2js', 'json-p3', 'xmldom');
  return names.filter((name) => urls.includes(`/${name}/`));
}

it('loads only the libraries that a query names, and their packages only when needed', () => {
  expect(loadedBy("coalesce(s, '')")).toEqual([]);
  expect(loadedBy("json:getInt(s, '$.a')")).toEqual(['library/json', 'library/shared']);
});
