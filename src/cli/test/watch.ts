import { type ChildProcess, spawn } from 'node:child_process';
import { type FSWatcher, statSync, watch as watchFolder } from 'node:fs';
import path from 'node:path';
import { foldersUnder } from '../../testing/project.js';
import { printMessage } from '../terminal/messages.js';

const WATCHED_RUN = 'MILLRACE_WATCHED_RUN';
/** An editor's save is several events. This many milliseconds of quiet end it. */
const SETTLING = 80;
/** What editors write beside a file, and what a run's own logging may write. */
const NOT_A_CHANGE = /^[.#]|(~|\.(swp|tmp|log|millrace))$/;

export function isWatchedRun(): boolean {
  return WATCHED_RUN in process.env;
}

/** Runs this command again on each change. A process for each run starts clean, and can be ended if it hangs. */
export function watch(roots: readonly string[]): Promise<never> {
  let watchers: FSWatcher[] = [];
  let run: ChildProcess | undefined;
  let timer: NodeJS.Timeout | undefined;

  function onChange(_event: string, name: string | null): void {
    if (NOT_A_CHANGE.test(name ?? '')) return;
    clearTimeout(timer);
    timer = setTimeout(start, SETTLING);
  }

  function start(): void {
    run?.removeAllListeners('exit').kill('SIGKILL');
    for (const watcher of watchers) watcher.close();
    // A recursive watch would cover node_modules too.
    watchers = roots.flatMap(foldersOf).map((folder) => watchFolder(folder, onChange).on('error', () => {}));
    const [main = '', ...args] = process.argv.slice(1);
    run = spawn(process.execPath, [main, ...args], { stdio: 'inherit', env: { ...process.env, [WATCHED_RUN]: '1' } });
    run.on('exit', () => printMessage('Watching for changes. Ctrl-C ends this.\n'));
  }

  return new Promise(() => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
    process.on('exit', () => run?.kill('SIGKILL'));
    start();
  });
}

function foldersOf(root: string): string[] {
  const stats = statSync(root, { throwIfNoEntry: false });
  return stats ? (stats.isDirectory() ? foldersUnder(root) : [path.dirname(root)]) : [];
}
