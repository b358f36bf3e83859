import { type FSWatcher, type Stats, statSync, watch } from 'node:fs';
import path from 'node:path';
import { SETTINGS_FILE } from '../catalog/settings.js';
import { filesUnder } from '../catalog/sources.js';
import type { Change } from './api.js';
import { attempt, type ProjectFiles, type Survey } from './files.js';

/** In milliseconds. An editor's save is several events, and a file that keeps growing never stops sending them. */
const SETTLING = 40;

const FUNCTION_FOLDERS = ['functions', 'plugins', 'resources'];

function isStamped(file: string): boolean {
  return file === SETTINGS_FILE || FUNCTION_FOLDERS.includes(file.split('/')[0] ?? '');
}

/** What a function file may import from elsewhere in the project. Only the watcher sees that change. */
export function isImportedCode(file: string): boolean {
  return !isStamped(file) && /\.[cm]?[jt]s$|^(package|tsconfig)\.json$/.test(file);
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** Differs once the project's functions do. It is quick enough to ask before each request, ahead of any watcher. */
export function functionsStamp(folder: string): string {
  const inFolders = (name: string) => attempt(() => filesUnder(path.join(folder, name), /^\.|^node_modules$/)) ?? [];
  const files = [path.join(folder, SETTINGS_FILE), ...FUNCTION_FOLDERS.flatMap(inFolders)];
  return files.map((file) => `${file} ${stampOf(attempt(() => statSync(file)))}`).join('\n');
}

/** Tells of changed files. It watches folder by folder, since a recursive watch would take in node_modules too. */
export class ChangeFeed {
  private readonly listeners = new Set<(change: Change) => void>();
  private readonly watchers = new Map<string, FSWatcher>();
  private known: Survey;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly files: ProjectFiles) {
    this.known = this.surveyAndWatch();
  }

  /** Returns a remover. */
  listen(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private surveyAndWatch(): Survey {
    const survey = this.files.survey();
    // A folder that was removed and made again needs a new watcher, so it goes by its inode too.
    const wanted = new Map(
      survey.folders.map((folder) => [`${attempt(() => statSync(folder).ino)} ${folder}`, folder]),
    );
    for (const [key, watcher] of this.watchers) {
      if (wanted.has(key)) continue;
      watcher.close();
      this.watchers.delete(key);
    }
    for (const [key, folder] of wanted) {
      if (this.watchers.has(key)) continue;
      const watcher = attempt(() => watch(folder, { persistent: false }, () => this.schedule()));
      if (!watcher) continue;
      this.watchers.set(
        key,
        watcher.on('error', () => this.schedule()),
      );
      // A file may have come between the survey and the watch.
      this.schedule();
    }
    return survey;
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.compare(), SETTLING).unref();
  }

  private compare(): void {
    this.timer = undefined;
    const before = this.known.files;
    this.known = this.surveyAndWatch();
    const after = this.known.files;
    const paths = [...new Set([...before.keys(), ...after.keys()])].filter(
      (file) => stampOf(before.get(file)) !== stampOf(after.get(file)),
    );
    if (paths.length === 0) return;
    const functions = paths.some((file) => isStamped(file) || isImportedCode(file));
    for (const listener of this.listeners) listener({ paths, functions });
  }
}
