import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';
import { openTerminal } from './terminal.js';

test('the prompt takes several lines, outlives errors and Ctrl-C, and recalls statements', async () => {
  const folder = project({ 't.csv': `n\n${'1\n'.repeat(5000)}` });
  const open = () => openTerminal(folder, 'sql --table t.csv', 'MILLRACE_HISTORY=history');
  const first = open();
  await first.answer('sql>', 'SELECT 40 -- a note', 'Enter');
  await first.answer('...>', '+ 2 AS answer; ', 'Enter');
  await first.answer(/1 row in .*\nsql>/, 'SELECT nope; ', 'Enter');
  await first.answer("'nope'.\nsql>", 'SELECT unfinished', 'Enter', 'more', 'C-c');
  await first.answer('^C', "SELECT 'be' || 'gun'; SELECT max(a.n + b.n * c.n) FROM t a, t b, t c; ", 'Enter');
  await first.answer('begun', 'C-c');
  await first.answer('Cancelled\nsql>', 'SELECT count(*) FROM t; ', 'Enter');
  await first.answer(/5000\n+1 row in .*\nsql>/, 'Up', 'Up', 'Up', 'Up');
  await first.answer('sql> SELECT 40 + 2 AS answer;', 'C-u', 'C-d');
  await first.see('exit code 0\n icanon');

  const second = open();
  await second.answer('sql>', 'Up', 'Enter');
  await second.answer(/5000\n+1 row in .*\nsql>/, 'quit', 'Enter');
  await second.see('exit code 0\n icanon');
  expect(folder.list()).not.toContain('warehouse');
});
