import { describe, expect, test } from 'vitest';
import { TEMPLATES } from '../../dist/workbench/new/kinds/index.js';
import { jsonLines, project } from '../cli/millrace.js';
import { typeErrors } from './typecheck.js';

describe('init', () => {
  test('makes a project whose app runs as its README says', async () => {
    const { run, read } = project({});
    expect((await run('init .')).code).toBe(0);
    const { stdout } = await run(/^npx millrace (run .*)$/m.exec(read('README.md'))[1]);
    expect(jsonLines(stdout).map(({ fees }) => fees)).toEqual([5, 1, 25.2, 30.15, 10]);
  });

  test('keeps what the folder has, and can be run again', async () => {
    const { run, read } = project({ 'README.md': 'mine', 'package.json': '{"name":"x","dependencies":{"a":"1"}}' });
    await run('init .');
    expect(read('README.md')).toBe('mine');
    expect(JSON.parse(read('package.json'))).toMatchObject({
      dependencies: { a: '1' },
      devDependencies: { millrace: 'file:_millrace' },
    });
    expect(await run('init .')).toMatchObject({ code: 0, stderr: expect.stringContaining('a project already') });
  });

  test('writes nothing if a file is in its way', async () => {
    const { run, list } = project({ 'fees.siddhi': 'mine' });
    expect(await run('init .')).toMatchObject({ code: 2, stderr: expect.stringContaining('already has fees.siddhi') });
    expect(list()).toEqual(['fees.siddhi']);
  });
});

describe('new', () => {
  test('writes code for every kind and type that type-checks and passes', async () => {
    const { run, path } = project({});
    await run('init .');
    const types =
      'bool,byte,short,int,long,bigint,float,double,decimal,string?,bytes,date,timestamp,object,any,' +
      'array<long>,map<string,decimal>,struct<a:int,b:array<string>>';
    const commands = [
      ...Object.keys(TEMPLATES).map((kind) => `${kind} trade:${kind}`),
      `udf delete --signature ${types},*->map<string,decimal>`,
      `udaf wide:total --signature ${types}->array<long>`,
      `udtf wide:rows --signature ${types}->${types}`,
      'stream-processor wide:bare --signature ->',
      'window wide:keyed --signature key:any?,size:int',
    ];
    for (const command of commands) expect(await run(`new ${command}`), command).toMatchObject({ code: 0 });
    expect(typeErrors(path(''))).toBe('');
    const { code, stdout } = await run('test');
    expect(code, stdout).toBe(0);
    expect(stdout.match(/^ {4}1 example/gm).length).toBeGreaterThanOrEqual(12);
  });

  test('adds to a file, and leaves its text and line ends alone', async () => {
    const old = '\ufeff// mine\r\nconst valid = 1;\r\nexport function one(): number { return valid; }';
    const { run, read } = project({ 'functions/dns.ts': old });
    await run("new scalar dns:valid --signature string->bool --description it's");
    const text = read('functions/dns.ts');
    expect(text.startsWith(`\ufeffimport { scalar } from 'millrace/sdk';\r\n\r\n${old.slice(1)}\r\n`)).toBe(true);
    expect(text).not.toMatch(/[^\r]\n/);
    expect((await run('test')).stdout).toContain('2 passed');
  });

  test.each([
    ['scalar dns:one', 'dns:one exists already, in functions/dns.ts'],
    ['table dns:two', 'cannot add to functions/dns.ts, which is left as it is'],
    ['scalr x', 'Did you mean "scalar"?'],
    ['scalar ../x', 'a name is letters and digits'],
    ['scalar dns:x --signature strng->bool', '"strng" is not a type'],
    ['scalar dns:x --signature string', 'one result'],
    ['scalar dns:x --signature class:int->int', 'cannot be called "class"'],
    ['sink dns:x --signature int->int', 'take no signature'],
    ['scalar', 'give a kind and a name'],
  ])('refuses "%s"', async (command, message) => {
    const old = 'const table = 1;\nexport function one(): number { return table; }\n';
    const { run, read } = project({ 'functions/dns.ts': old });
    expect(await run(`new ${command}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(read('functions/dns.ts')).toBe(old);
  });
});
