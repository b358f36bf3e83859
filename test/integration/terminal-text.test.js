// Needs tmux.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, workspace } from '../server/support.js';
import { openTerminal } from './terminal.js';

/** Each of the first two starts a command of a terminal, and the third turns the text after it round. */
const TEXT = '\x1b[2J\x9b2J\u202e';
const SHOWN = String.raw`\u001b[2J\u009b2J\u202e`;
const APP = `-- ${TEXT}
@sink(type='log') define stream In (v string);
from In select fail(v) as v insert into Out;`;

let shop;
let server;

beforeAll(async () => {
  shop = workspace({ 'functions/fail.ts': 'export default function fail(v: string): string { throw new Error(v); }' });
  server = await shop.serve(['--functions', 'functions']);
  await server.ok('PUT /api/apps/a', APP);
  await server.ok('POST /api/apps/a/streams/In', [{ v: TEXT }]);
});
afterAll(() => shop.close());

const inTerminal = (command) =>
  openTerminal(shop, `${command} --server ${server.url}`, `MILLRACE_TOKEN=${server.token('deploy')}`);

test("the server's log spells control characters out, and stays JSON", async () => {
  await eventually(() => expect(server.log()).toContain('009b'));
  expect(server.log()).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
  for (const line of server.log().trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level');
});

test.each(['inspect a --text', 'errors a', 'errors a --json'])('so does %s on a terminal', (command) =>
  inTerminal(command).see(SHOWN),
);

test('so does tail on a terminal', async () => {
  const terminal = inTerminal('tail a In');
  await terminal.see('Following');
  await server.ok('POST /api/apps/a/streams/In', [{ v: TEXT }]);
  await terminal.see(SHOWN);
});

test('a pipe gets the text exactly', async () => {
  expect((await shop.run(['inspect', 'a', '--text'])).stdout).toBe(APP);
});
