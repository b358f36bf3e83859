import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { removeFolder } from '../support/folders.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the real command. `until` waits for some output while it runs; `result` for its end. */
export function start(cwd, commandLine, stdio = ['pipe', 'pipe']) {
  const child = spawn(process.execPath, [MAIN, ...commandLine.split(' ').filter(Boolean)], {
    cwd,
    stdio: [...stdio, 'pipe'],
  });
  onTestFinished(() => child.kill('SIGKILL') && once(child, 'exit'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  // The command may end without reading its input.
  child.stdin?.on('error', () => {});
  return {
    child,
    async until(name, text) {
      while (!output[name].includes(text)) await once(child[name], 'data');
    },
    result: once(child, 'close').then(([code]) => {
      expect(output.stderr, 'one of our stack frames').not.toMatch(/[\\/]dist[\\/]|node:internal/);
      return { code, ...output };
    }),
  };
}

export function millrace(cwd, commandLine, stdin) {
  const { child, result } = start(cwd, commandLine, [stdin === undefined ? 'ignore' : 'pipe', 'pipe']);
  child.stdin?.end(stdin);
  return result;
}

/** A folder with these files, for the length of one test. */
export function project(files) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-cli-'));
  onTestFinished(() => removeFolder(folder));
  const path = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  return {
    path,
    run: (commandLine, stdin) => millrace(folder, commandLine, stdin),
    start: (commandLine, stdio) => start(folder, commandLine, stdio),
    read: (name, encoding = 'utf8') => readFileSync(path(name), encoding),
    list: () => readdirSync(folder).sort(),
  };
}

export function jsonLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** A filter, its input and its result, which most tests vary in one way. */
export const FILTER = {
  'app.siddhi': 'define stream Trades (symbol string, price double);\nfrom Trades[price > 1] insert into Out;',
  'in.csv': 'symbol,price\nA,1\né,2.5\n',
};
export const FILTERED = { code: 0, stdout: '{"symbol":"é","price":2.5}\n', stderr: '' };
