import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project } from '../cli/millrace.js';
import { CHECKOUT } from './npm.js';

/** Starts `millrace new` in a terminal of its own, which stays open to show the exit code and the terminal's modes. */
function openWizard({ path }) {
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', path('.tmux'), '-f', '/dev/null', ...args], { encoding: 'utf8' });
  const script = '"$0" "$1" new; echo "exit code $?"; stty -a | grep -o ".icanon"; cat';
  const command = ['sh', '-c', script, process.execPath, join(CHECKOUT, 'dist', 'cli', 'main.js')];
  tmux('new-session', '-d', '-x', '100', '-y', '50', '-c', path(''), ...command);
  onTestFinished(() => tmux('kill-server'));
  const see = (text) => vi.waitFor(() => expect(tmux('capture-pane', '-p')).toContain(text), { timeout: 30_000 });
  return {
    see,
    async answer(prompt, ...keys) {
      await see(prompt);
      tmux('send-keys', ...keys);
    },
  };
}

test('the wizard asks again after a wrong answer, and writes code that passes', async () => {
  const folder = project({});
  const { see, answer } = openWizard(folder);
  await answer('What kind?', 'Down', 'Enter');
  await answer('Name', 'stats:9', 'Enter');
  await answer('a name is letters and digits', 'BSpace', 'spread', 'Enter');
  await answer('Parameters', 'price:double, size:int', 'Enter');
  await answer('Result type', 'Enter');
  await answer('What does it do?', 'The spread.', 'Enter');
  await see('exit code 0');
  expect(folder.read('functions/stats.ts')).toContain("description: 'The spread.'");
  const { code, stdout } = await folder.run('test');
  expect({ code, first: stdout.split('\n')[0] }).toEqual({
    code: 0,
    first: '✓ aggregate stats:spread(price: double, size: int): long',
  });
});

test('Ctrl-C writes nothing, and leaves the terminal as it was', async () => {
  const folder = project({});
  const { see, answer } = openWizard(folder);
  await answer('What kind?', 'Enter');
  await answer('Name', 'half', 'Enter');
  await answer('Parameters', 'C-c');
  await see('Nothing was written.');
  await see('exit code 130\n icanon');
  expect(folder.list()).toEqual(['.tmux']);
});
