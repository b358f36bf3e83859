import { open, url, waitForDebugger } from 'node:inspector';
import { CommandError } from '../exit.js';
import { printMessage } from '../terminal/messages.js';

const USUAL_PORT = '9229';

/** Listens on loopback only, since a debugger can run any code. */
export function awaitDebugger(flag: string | true): void {
  const port = flag === true ? USUAL_PORT : flag;
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new CommandError(`--inspect takes a port, not "${port}". Put the names of tests before it`);
  }
  // A terminal that an editor has attached to is listening already.
  if (url() !== undefined) return;
  open(Number(port), '127.0.0.1');
  if (url() === undefined) throw new CommandError(`cannot listen on port ${port}: name another after --inspect`);
  printMessage('Waiting for a debugger: attach your editor, or open chrome://inspect.');
  waitForDebugger();
}

export function pauseForBreakpoints(): void {
  // biome-ignore lint/suspicious/noDebugger: breakpoints bind only once the debugger has read the source map.
  debugger; // Your functions are loaded. Set breakpoints in them, and continue.
}
