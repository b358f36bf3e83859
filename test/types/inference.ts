// Only type-checked, against the built declarations, as a user's editor would. None of it runs.
import {
  aggregate,
  type Decimal,
  extractor,
  type Long,
  Multiset,
  mapReduce,
  outputer,
  type Row,
  scalar,
  sink,
  source,
  streamProcessor,
  table,
  window,
} from 'millrace/sdk';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<T>(true)` compiles only if the type is exactly `T`: neither wider, nor narrower, nor `any`. */
declare function typeOf<Actual>(value: Actual): { is<Expected>(same: Same<Actual, Expected>): null };

// @ts-expect-error The check itself must be able to fail.
typeOf([1]).is<string[]>(true);

// Arguments come in the order written, whatever the alphabet says and whichever name the compiler saw first.
scalar({
  name: 'forwards',
  params: { alpha: 'string', beta: 'int', gamma: 'bool' },
  returns: 'int',
  call: (...args) => typeOf(args).is<[string, number, boolean]>(true),
});
scalar({
  name: 'backwards',
  params: { gamma: 'bool', beta: 'int', alpha: 'string' },
  returns: 'int',
  call: (...args) => typeOf(args).is<[boolean, number, string]>(true),
});
scalar({
  name: 'shuffled',
  params: { name: 'string', length: 'long', value: 'bytes', a: 'timestamp', type: 'bigint', b: 'decimal', c: 'whole' },
  returns: 'int',
  call: (...args) => typeOf(args).is<[string, number, Uint8Array, Date, bigint, Decimal, Long]>(true),
});
scalar({
  name: 'nested',
  params: { list: 'array<string>', lookup: 'map<string,int>', point: 'struct<x:int>', other: 'any' },
  returns: 'int',
  call: (...args) =>
    typeOf(args).is<[(string | null)[], Map<string, number | null>, Record<string, unknown>, unknown]>(true),
});
scalar({
  name: 'modes',
  params: { at: 'supplied eventTime', text: 'string?', size: 'const int', later: 'lazy bool', 'pad?': 'string' },
  returns: 'int',
  call: (...args) => typeOf(args).is<[number, string | null, number, () => boolean | null, string?]>(true),
});
scalar({
  name: 'variadic',
  params: { separator: 'string', '...parts': 'double' },
  returns: 'int',
  setup:
    () =>
    (...args) =>
      typeOf(args).is<[string, ...number[]]>(true),
});

scalar({
  name: 'swapped',
  params: { text: 'string', count: 'int' },
  returns: 'string',
  // @ts-expect-error The parameters are in the wrong order.
  call: (count: number, text: string) => text.repeat(count),
});
// @ts-expect-error The result is no int.
scalar({ name: 'result', params: { text: 'string' }, returns: 'int', call: (text) => text });
// @ts-expect-error The argument may be null.
scalar({ name: 'nullable', params: { text: 'string?' }, returns: 'int', call: (text) => text.length });
// @ts-expect-error Callbacks are synchronous.
scalar({ name: 'waits', params: { text: 'string' }, returns: 'string', call: async (text) => text });
// @ts-expect-error There is no such type.
scalar({ name: 'misspelt', params: { text: 'strng' }, returns: 'int', call: () => 1 });

aggregate({
  name: 'weighted',
  params: { weight: 'double', label: 'string?' },
  returns: 'double',
  init: () => ({ total: 0 }),
  add: (...args) => typeOf(args).is<[{ total: number }, number, string | null]>(true),
  remove: (...args) => typeOf(args).is<[{ total: number }, number, string | null]>(true),
  merge: (_state, later) => typeOf(later).is<{ total: number }>(true),
  result: (state) => state.total,
});
aggregate({
  name: 'wrong',
  params: { value: 'string' },
  returns: 'string',
  init: () => new Multiset<string>(),
  // @ts-expect-error The value is a string.
  add: (seen, value: number) => seen.add(String(value)),
  // @ts-expect-error The result is no string.
  result: (seen) => seen.distinct,
});

table({
  name: 'words',
  params: { text: 'string', limit: 'int' },
  columns: { word: 'string', at: 'int' },
  init: () => ({ rows: 0 }),
  process(ctx, ...args) {
    typeOf(args).is<[string, number]>(true);
    typeOf(ctx.state).is<{ rows: number }>(true);
    ctx.emit('a', 1);
    ctx.emit(null, null);
    // @ts-expect-error The columns are in the wrong order.
    ctx.emit(1, 'a');
    // @ts-expect-error A column is missing.
    ctx.emit('a');
  },
});

window({
  name: 'latest',
  params: { size: 'const int', key: 'string' },
  init: () => new Map<string, Row>(),
  onRow(ctx, ...args) {
    typeOf(args).is<[Row, number, string]>(true);
    typeOf(ctx.state).is<Map<string, Row>>(true);
    // @ts-expect-error A window keeps rows, not values.
    ctx.keep(args[2]);
  },
});

streamProcessor({
  name: 'delta',
  params: { value: 'double', key: 'string' },
  columns: { rising: 'bool', change: 'double' },
  init: () => ({ last: 0 }),
  process(ctx, row, ...args) {
    typeOf(args).is<[number, string]>(true);
    ctx.emit(row, true, args[0] - ctx.state.last);
    // @ts-expect-error The columns are in the wrong order.
    ctx.emit(row, 1, true);
  },
  onTimer: (ctx) => typeOf(ctx.state).is<{ last: number }>(true),
});

extractor({
  name: 'fixed',
  options: { width: 'int', 'trim?': 'bool', side: ['left', 'right'] },
  open({ options }) {
    typeOf([options.width, options.trim] as const).is<readonly [number, boolean | undefined]>(true);
    // @ts-expect-error That is not one of the words.
    if (options.side === 'middle') throw new Error();
    return { read: (chunk) => typeOf(chunk).is<string>(true) };
  },
});
extractor({ name: 'packed', binary: true, open: () => ({ read: (chunk) => typeOf(chunk).is<Uint8Array>(true) }) });

outputer({
  name: 'lines',
  options: { prefix: 'string' },
  open: (ctx) => ({
    write() {
      typeOf(ctx.options.prefix).is<string>(true);
      // @ts-expect-error There is no such option.
      ctx.write(ctx.options.suffix);
    },
  }),
});

source({
  name: 'counter',
  options: { limit: 'int' },
  open: async ({ options }) => ({ left: options.limit }),
  run(ctx) {
    typeOf(ctx.state).is<{ left: number }>(true);
    // @ts-expect-error An event is an object.
    ctx.emit(ctx.state.left);
  },
});

sink({
  name: 'collector',
  options: { 'label?': 'string' },
  open: (): string[] => [],
  write(ctx, _event, time) {
    typeOf(time).is<number>(true);
    // @ts-expect-error The option may be left out.
    ctx.state.push(ctx.options.label);
  },
  close: (state) => typeOf(state).is<string[]>(true),
});

mapReduce({
  name: 'lengths',
  input: { line: 'string', note: 'string?' },
  key: { length: 'int' },
  value: { id: 'bigint' },
  output: { total: 'long' },
  // @ts-expect-error It is not a column of the key.
  groupBy: ['id'],
  mapper(ctx, record) {
    typeOf(record.note).is<string | null>(true);
    // @ts-expect-error A bigint is wanted.
    ctx.write({ length: record.line.length }, { id: 1 });
  },
  reducer: {
    init: () => ({ total: 0 }),
    process(ctx, key, values) {
      typeOf(values).is<{ id: bigint }[]>(true);
      ctx.state.total += key.length;
    },
    close: (ctx) => ctx.emit(ctx.state),
  },
});
