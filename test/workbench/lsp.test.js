import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { eventually, workspace } from '../server/support.js';
import { DEFINITION, TRADE } from './support.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const project = workspace({ 'inner/functions/trade.ts': `${TRADE}\nconsole.log('a function file may print');` });
const child = spawn(process.execPath, [MAIN, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'ignore'] });
const editor = createMessageConnection(new StreamMessageReader(child.stdout), new StreamMessageWriter(child.stdin));

afterAll(() => {
  child.kill('SIGKILL');
  return project.close();
});

test('an editor gets diagnostics, completion and hover over standard input and output', async () => {
  const uriOf = (name) => pathToFileURL(project.path(name)).href;
  const published = new Map();
  editor.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => published.set(uri, diagnostics));
  editor.listen();
  const { capabilities } = await editor.sendRequest('initialize', {
    processId: null,
    rootUri: uriOf(''),
    capabilities: { textDocument: { completion: { completionItem: { snippetSupport: true } } } },
  });
  expect(capabilities.hoverProvider).toBe(true);
  await editor.sendNotification('initialized', {});
  const open = (uri, text) =>
    editor.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: '', version: 1, text } });

  const uri = uriOf('inner/apps/my fees.siddhi');
  await open(uri, `${DEFINITION}from Trades[symbol == '🌊'] select trade:tax(price) as fee insert into Fees;`);
  const range = { start: { line: 1, character: 35 }, end: { line: 1, character: 44 } };
  await eventually(() => expect(published.get(uri)).toMatchObject([{ code: 'unknown-function', severity: 1, range }]));

  const items = await editor.sendRequest('textDocument/completion', {
    textDocument: { uri },
    position: { line: 1, character: 41 },
  });
  expect(items.find(({ label }) => label === 'trade:fee')).toMatchObject({
    documentation: 'Broker fee, at least 1.',
    textEdit: { newText: 'trade:fee(${1:price}, ${2:volume})', range: { start: range.start } },
  });

  project.write(
    'inner/functions/trade.ts',
    '/** A *tenth*. */\nexport function tax(price: number): number { return price / 10; }',
  );
  await eventually(() => expect(published.get(uri)).toEqual([]));
  const { contents } = await editor.sendRequest('textDocument/hover', { textDocument: { uri }, position: range.start });
  expect(contents.value).toBe('    trade:tax(price: double): double\n\nA \\*tenth\\*.');

  await editor.sendNotification('textDocument/didChange', {
    textDocument: { uri, version: 2 },
    contentChanges: [{ range, text: 'nope' }],
  });
  await eventually(() => expect(published.get(uri)[0]?.message).toContain('"nope"'));

  for (const [name, text] of [
    ['compose.yaml', 'services: [a'],
    ['src/main.ts', 'const = ;'],
  ]) {
    await open(uriOf(name), text);
    await eventually(() => expect(published.get(uriOf(name)), name).toEqual([]));
  }

  await editor.sendRequest('shutdown');
  const exit = once(child, 'exit');
  await editor.sendNotification('exit');
  expect(await exit).toEqual([0, null]);
});
