// The docs' code is real: TypeScript type-checks, functions and app tests pass, and SiddhiQL and StreamSQL compile.
//
// Each page is a project. A block that starts with a comment naming a file, as in `// functions/dns.ts`, is that file.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, loadProject, pipeline } from 'millrace';
import { testProject } from 'millrace/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { typeErrors } from './workflow/typecheck.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => join('docs', name)),
].filter((page) => page.endsWith('.md') && existsSync(join(ROOT, page)));
const APP_LANGUAGES = { siddhi: 'siddhiql', ssql: 'streamsql' };

function blocksOf(page) {
  const text = readFileSync(join(ROOT, page), 'utf8');
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length,
  }));
}

function fileOf({ language, code, line }) {
  const [, named] = /^(?:\/\/|--|#) ([\w/.-]+\.(?:ts|siddhi|yaml))\b/.exec(code) ?? [];
  if (named || language !== 'ts') return named;
  const isFunctions = /^export /m.test(code) && !/from 'millrace(\/testing)?'/.test(code);
  return `${isFunctions ? 'functions/' : ''}line${line}.ts`;
}

let scratch;

function write(file, text) {
  mkdirSync(dirname(join(scratch, file)), { recursive: true });
  writeFileSync(join(scratch, file), text);
}

beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), 'millrace-docs-'));
  write('package.json', '{ "type": "module" }');
  const typeRoots = [join(ROOT, 'node_modules', '@types')];
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    types: ['node'],
    typeRoots,
  };
  write('tsconfig.json', JSON.stringify({ compilerOptions }));
  mkdirSync(join(scratch, 'node_modules'));
  symlinkSync(ROOT, join(scratch, 'node_modules', 'millrace'), 'junction');
  for (const page of PAGES) {
    mkdirSync(join(scratch, page), { recursive: true });
    for (const block of blocksOf(page).filter(fileOf)) write(join(page, fileOf(block)), block.code);
  }
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('all TypeScript type-checks', () => {
  expect(typeErrors(scratch)).toBe('');
});

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each([...PAGES, 'CONTRIBUTING.md', 'SECURITY.md'])('%s: its links lead somewhere', (page) => {
  const prose = readFileSync(join(ROOT, page), 'utf8')
    .replace(/^```.*?^```$/gms, '')
    .replace(/`[^`]*`/g, 'code');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = join(ROOT, file ? join(dirname(page), file) : page);
    return !existsSync(target) || (anchor && !anchorsOf(readFileSync(target, 'utf8')).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(PAGES)('%s: its functions and app tests pass, and its apps compile', async (page) => {
  const folder = join(scratch, page);
  await testProject(folder);
  const { catalog, notices } = await loadProject(folder);
  expect(notices).toEqual([]);
  for (const { code, line, language } of blocksOf(page).filter((block) => block.language in APP_LANGUAGES)) {
    const app = await compile('\n'.repeat(line) + code, { catalog, file: page, language: APP_LANGUAGES[language] });
    await app.stop();
  }
  for (const { code } of blocksOf(page).filter((block) => block.language === 'yaml' && /^stages:/m.test(block.code)))
    (await pipeline(code, { catalog, file: page })).end();
});
