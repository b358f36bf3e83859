import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { project } from '../cli/millrace.js';
import { eventually } from '../support/waiting.js';
import { CHECKOUT } from './npm.js';

/** Starts a command in a terminal of its own, which stays open to show the exit code and the terminal's modes. */
export function openTerminal({ path }, commandLine, variables = '') {
  const socket = project({}).path('tmux');
  const tmux = (...args) => execFileSync('tmux', ['-S', socket, '-f', '/dev/null', ...args], { encoding: 'utf8' });
  const script = `trap : INT; ${variables} "$0" "$1" ${commandLine}; echo "exit code $?"; stty -a | grep -o ".icanon"; cat`;
  const command = ['sh', '-c', script, process.execPath, join(CHECKOUT, 'dist', 'cli', 'main.js')];
  tmux('new-session', '-d', '-x', '100', '-y', '50', '-c', path(''), ...command);
  onTestFinished(() => tmux('kill-server'));
  const see = (text) => eventually(() => expect(tmux('capture-pane', '-p')).toMatch(text));
  return {
    see,
    async answer(prompt, ...keys) {
      await see(prompt);
      tmux('send-keys', ...keys);
    },
  };
}
