import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { isComplete } from '../../languages/sql/index.js';
import { counted } from '../../sdk/counted.js';
import { reportFailure } from '../failure.js';
import { printMessage } from '../terminal/messages.js';
import type { ScriptRunner } from './runner.js';

const PROMPT = 'sql> ';
const CONTINUATION = '...> ';
const COMMAND = /^\s*[.\\]?(q|quit|exit|help)\s*;?\s*$/i;
const HISTORY_SIZE = 1000;
const WELCOME = 'End each statement with a semicolon. Ctrl-C cancels one, and Ctrl-D leaves.';
const HELP = `${WELCOME}
  SELECT * FROM 'sales.csv' LIMIT 5;      read a file, a folder or a glob
  DESCRIBE 'sales.csv';                   its columns and their types
  CREATE TABLE t AS SELECT …;             keep a result in the warehouse
  SHOW TABLES;   SHOW FUNCTIONS;   SHOW FUNCTIONS LIKE '%date%';   EXPLAIN SELECT …;`;

/** Reads statements from the terminal until Ctrl-D. An error ends only its own statement, and those typed with it. */
export async function prompt(runner: ScriptRunner): Promise<void> {
  const history = new History(process.env.MILLRACE_HISTORY ?? path.join(homedir(), '.millrace_history'));
  const reader = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: PROMPT,
    history: history.recall(),
    historySize: HISTORY_SIZE,
  });
  let lines: string[] = [];
  /** Several statements may be pasted at once. */
  const waiting: string[] = [];
  let running: AbortController | undefined;
  let idle = Promise.resolve();
  let isOpen = true;

  function ask(): void {
    reader.setPrompt(lines.length > 0 ? CONTINUATION : PROMPT);
    if (isOpen && !running) reader.prompt();
  }

  function take(line: string): void {
    const word = lines.length === 0 ? COMMAND.exec(line)?.[1]?.toLowerCase() : undefined;
    if (word === 'help') printMessage(HELP);
    else if (word) reader.close();
    else if (isOpen) lines.push(line);
    if (lines.length > 0 && isComplete(lines.join('\n'))) {
      history.add(lines);
      waiting.push(lines.splice(0).join('\n'));
      if (!running) idle = work();
    }
    ask();
  }

  /** Meanwhile the terminal turns keys into signals, so Ctrl-\ can end even a function that never returns. */
  async function work(): Promise<void> {
    running = new AbortController();
    reader.pause();
    process.stdin.setRawMode(false);
    for (let text = waiting.shift(); text !== undefined; text = waiting.shift())
      await runAll(runner, text, running.signal);
    running = undefined;
    process.stdin.setRawMode(isOpen && reader.terminal);
    ask();
  }

  function interrupt(): void {
    lines = [];
    waiting.length = 0;
    running?.abort();
    if (running) return;
    reader.write(null, { ctrl: true, name: 'e' });
    process.stderr.write('^C\n');
    reader.write(null, { ctrl: true, name: 'u' });
    ask();
  }

  process.on('SIGINT', interrupt);
  reader.on('SIGINT', interrupt).on('line', take);
  // The up arrow brings back whole statements, not their lines.
  reader.on('history', () => history.recall());
  reader.on('close', () => {
    isOpen = false;
  });
  printMessage(`${WELCOME} Type help for more.`);
  ask();
  await once(reader, 'close');
  await idle;
  process.stderr.write('\n');
}

async function runAll(runner: ScriptRunner, text: string, signal: AbortSignal): Promise<void> {
  try {
    let start = performance.now();
    for await (const rows of runner.runScript({ name: 'query', text }, signal)) {
      if (rows !== undefined)
        printMessage(`${counted(rows, 'row')} in ${((performance.now() - start) / 1000).toFixed(2)} s`);
      start = performance.now();
    }
  } catch (error) {
    if (signal.aborted) printMessage('\nCancelled');
    else reportFailure(error);
  }
}

/** Statements, one to a line. A prompt works as well without its file, so that failing is no error. */
class History {
  /** The newest first. */
  private readonly entries: string[];
  /** Readline's own list, which it changes as lines are typed. */
  private readonly shown: string[] = [];

  constructor(private readonly file: string) {
    try {
      this.entries = readFileSync(file, 'utf8').split('\n').filter(Boolean).slice(-HISTORY_SIZE).reverse();
    } catch {
      this.entries = [];
    }
  }

  recall(): string[] {
    this.shown.splice(0, this.shown.length, ...this.entries);
    return this.shown;
  }

  add(lines: readonly string[]): void {
    const entry = lines.map(onOneLine).join(' ').trim();
    if (entry === '' || entry === this.entries[0]) return;
    this.entries.unshift(entry);
    this.recall();
    try {
      appendFileSync(this.file, `${entry}\n`, { mode: 0o600 });
    } catch {
      // It is still there for this session.
    }
  }
}

/** A comment to the end of its line would swallow the lines that are joined to it. */
function onOneLine(line: string): string {
  return line.replace(/('[^']*'|"[^"]*"|`[^`]*`)|--.*/g, '$1').trim();
}
