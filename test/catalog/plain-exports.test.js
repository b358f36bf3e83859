import { expect, test } from 'vitest';
import { call, load, signatures } from './support.js';

const loadSource = (source) => load({ 'functions/m.ts': source });

test.each([
  ['export function f(a: string, b: number, c: bigint): boolean {}', '(a: string, b: double, c: long): bool'],
  ['export const f = (a: Date, b: Uint8Array): bigint => 1n', '(a: timestamp, b: bytes): long'],
  ['export const f = function (a: unknown): unknown {}', '(a: any?): object'],
  ['export const f: (a: string) => string = (a) => a', '(a: string): string'],
  ['function g(a: string): string {}\nexport { g as f }', '(a: string): string'],
  ['export function f(a: string | null, b?: number): string | null {}', '(a: string?, b?: double): string'],
  ["export function f(a = -1, b = 'x', c: boolean = g()): string {}", '(a?: double, b?: string, c?: bool): string'],
  ['export function f(a = 1, b: string): string {}', '(a: double, b: string): string'],
  ['export function f(a: string, ...b: (number | null)[]): string {}', '(a: string, ...b: double?): string'],
  ["export function f(unit: 'km' | 'mi'): 0 | 1 {}", '(unit: string): double'],
  ['export function f(a: readonly string[]): Array<bigint[]> {}', '(a: array<string>): array<array<long>>'],
  [
    'export function f(a: Map<string, Date>): Record<string, number> {}',
    '(a: map<string,timestamp>): map<string,double>',
  ],
  [
    "import type { Decimal, Long } from 'millrace/sdk';\nexport function f(a: Decimal, b: Long): Long {}",
    '(a: decimal, b: whole): long',
  ],
  [
    'type Id = string | null;\ninterface P { x: number; id?: Id }\nexport function f({ x }: P, id: Id): { p: P } {}',
    '(arg1: struct<x:double,id:string>, id: string?): struct<p:struct<x:double,id:string>>',
  ],
])('%s', async (source, signature) => {
  expect(signatures(await loadSource(source))).toEqual([`m:f${signature}`]);
});

test.each([
  ['export function f(a: string) {}', 'it has no return type'],
  ['export function f(a): string {}', 'its parameter "a" has no type'],
  ['export async function f(): Promise<string> {}', 'it is async'],
  ['export function f(): Promise<string> {}', '"Promise<string>" is a promise'],
  ['export function* f(): Generator<string> {}', 'it is a generator'],
  ['export function f<T>(a: T): T {}', 'it is generic'],
  ['export function f(a: string | number): string {}', '"string | number" is more than one type'],
  ['export function f(a: () => void): string {}', '"() => void" is not a type that a query has'],
  ['export function f(a: URL): string {}', '"URL" is not declared in this file'],
  ['export function f(a: bigint[]): string {}', '"bigint" may be a number when nested'],
  ['export function f(a: Tree): string {}\ntype Tree = { children: Tree[] }', '"Tree" refers to itself'],
  ['export const f = Math.abs', 'it is not written as a function with annotations'],
])('%s is skipped', async (source, reason) => {
  const { entries, notices } = await loadSource(source);
  expect(entries).toEqual([]);
  expect(notices).toEqual([expect.stringMatching(/functions\/m.ts:1:\d+: f is skipped: /)]);
  expect(notices[0]).toContain(reason);
});

test('JavaScript, re-exports and unusable names get a notice; constants and classes get none', async () => {
  const { notices } = await load({
    'functions/a.js': 'export const f = (a) => a;',
    'functions/b.ts': "export { basename } from 'node:path'; export const LIMIT = 1; export class Tool {}",
    'functions/c.ts': 'export const $f = (): number => 1;',
  });
  expect(notices).toEqual([
    expect.stringContaining('f is skipped: JavaScript has no annotations'),
    expect.stringContaining('basename is skipped: it is declared in another file'),
    expect.stringContaining('$f is skipped: Each scalar needs a name'),
  ]);
});

test('overload signatures are overloads, each with its own doc comment or else the first', async () => {
  const project = await loadSource(`
    /**
     * How long
     * it is.
     * @param of anything
     */
    export function size(of: string): number;
    /** In bytes. */
    export function size(of: Uint8Array): number;
    export function size(of: string[]): number;
    export function size(of: { length: number }): number { return of.length; }`);
  expect(project.entries.map(({ definition }) => [definition.parameters[0].type, definition.description])).toEqual([
    ['string', 'How long it is.'],
    ['bytes', 'In bytes.'],
    ['array<string>', 'How long it is.'],
  ]);
  expect(call(project, 'm:size', 'abc')).toBe(3);
});

test('the file gives the namespace, and nothing is assumed to be deterministic', async () => {
  const source = 'export const f = (): number => 1;';
  const { entries } = await load({
    'functions/index.ts': source,
    'functions/geo/index.ts': source,
    'functions/net/ip-range.ts': source,
    'functions/slug.ts': 'export default function (text: string): string { return text; }',
  });
  expect(entries.map(({ name }) => name)).toEqual(['f', 'geo:f', 'ip_range:f', 'slug']);
  expect(entries.some(({ definition }) => definition.deterministic)).toBe(false);
});
