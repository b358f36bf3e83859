import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openQuery } from '../library/queries.js';
import { evaluate } from './support.js';

const r = String.raw;
const firstMatch = (p, s, n = 0) => evaluate('regex:group(p, s, n)', { p, s, n });

describe("Java's dialect", () => {
  it.each([
    ['(?i)é|K', 'Ék', 'k'],
    ['(?iu)é', 'É', 'É'],
    ['a(?i)b(?-i)c', 'aBC aBc', 'aBc'],
    ['(?x) a b # comment\n c', 'abc', 'abc'],
    ['(?s)a.b', 'a\nb', 'a\nb'],
    ['a.b', 'a\x85b', null],
    ['(?m)^b$', 'a\r\nb\r\n', 'b'],
    ['a$', 'a\r\n', 'a'],
    [r`a\z`, 'a\n', null],
    [r`\Q.*\E+`, 'a.**', '.**'],
    [r`\h\R`, '\xa0\r\n', '\xa0\r\n'],
    ['a*+a', 'aaa', null],
    ['(?>a|ab)c', 'abc', null],
    ['[a-z&&[^e]]+', 'eweir', 'w'],
    ['[]a-]+', 'x]-a', ']-a'],
    [r`\p{Alpha}+`, 'éa', 'a'],
    [r`\p{IsGreek}\p{Lu}`, 'aβÉ', 'βÉ'],
    [r`\w+`, 'åby', 'by'],
    [r`(?U)\w+`, 'åby', 'åby'],
    [r`\bby`, 'åby', null],
    ['^.$', '🌊', '🌊'],
    [r`\uD83C\uDF0A\x{61}\0142`, '🌊ab', '🌊ab'],
    [r`(?<c>\w)\k<c>`, 'mill', 'll'],
    [r`(a)?\1b`, 'b', null],
    [r`(?<=\d{2})[a-z](?!b)`, '12ab34c', 'c'],
  ])('%j in %j', async (pattern, text, expected) => {
    expect(await firstMatch(pattern, text)).toBe(expected);
  });

  it('keeps a group through a later repetition that skips it', async () => {
    expect(await firstMatch('(?:(a)|b)*', 'ab', 1)).toBe('a');
  });

  it.each([
    ['[a-', 'ends too early'],
    ['(a', '"(" is not closed'],
    ['*a', 'nothing to repeat'],
    [r`\p{Nope}`, 'is not known'],
    [r`\G`, 'not supported'],
    ['('.repeat(200), 'nests more than 100'],
  ])('refuses the constant %j when compiling', async (pattern, message) => {
    await expect(openQuery('s string', `[regex:find('${pattern}', s)]`)).rejects.toThrow(message);
  });

  it('replaces and splits as Java does', async () => {
    const replace = (t) => evaluate("str:replaceAll('ab', '(?<x>a)|(c)', t)", { t });
    expect(await replace('[$1$2\\$${x}$10]')).toBe('[a$aa0]b');
    await expect(replace('$')).rejects.toThrow('lone "$"');
    await expect(replace('$3')).rejects.toThrow('group 3');
    expect(await evaluate("str:split('🌊b', '', 0)")).toBe('🌊');
    await expect(evaluate("str:split('a,,', ',', 1)")).rejects.toThrow('index must be from 0 to 0');
  });

  it("gives the same matches on JavaScript's engine and on the backtracker", async () => {
    const atom = fc.constantFrom('a', 'b', '.', '[^a]', '(a|ab)', '(b+)', '(?:a(b))', '(?=a)b|a', '(?<!a)');
    const piece = fc.tuple(atom, fc.constantFrom('', '', '*', '+?', '?', '{2}')).map((parts) => parts.join(''));
    // An atomic group around the whole pattern changes no match, but only the backtracker can run it.
    const both = "str:replaceAll(s, p, '<$0,$1>') as a, str:replaceAll(s, str:concat('(?>', p, ')'), '<$0,$1>') as b";
    const run = await openQuery('p string, s string', ` select ${both}`);
    const property = fc.property(
      fc.array(piece, { maxLength: 4 }),
      fc.stringMatching(/^[abc]{0,8}$/),
      (pieces, text) => {
        run.send([`(${pieces.join('')})`, text]);
        const [native, backtracked] = run.rows.pop();
        expect(backtracked).toBe(native);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe('no pattern stalls a query', () => {
  it.each([
    ['(a+)+b', 'a'.repeat(2000), null],
    [r`^(\w+\s?)*$`, `${'word '.repeat(200)}!`, null],
    ['(a|aa)+c|b', `${'a'.repeat(100)}b`, 'b'],
    [r`\s+$`, `${' '.repeat(30_000)}x`, null],
    ['(?:a|b)*c', `${'ab'.repeat(50_000)}c`, `${'ab'.repeat(50_000)}c`],
  ])('%s has an answer', async (pattern, text, expected) => {
    expect(await firstMatch(pattern, text)).toBe(expected);
  });

  it('gives up with an error where nothing can answer, and goes on', async () => {
    const run = await openQuery('s string', r` select regex:find('(a+)+\1b', s) as r`);
    run.send(['a'.repeat(50)]);
    run.send(['aab']);
    expect(run.errors).toEqual([expect.stringContaining('takes too many steps')]);
    expect(run.rows).toEqual([[true]]);
  });

  it('counts the steps of all the matches in one text together', async () => {
    await expect(evaluate("str:replaceAll(s, 'a*b|a', '')", { s: 'a'.repeat(20_000) })).rejects.toThrow(
      'too many steps',
    );
  });
});
