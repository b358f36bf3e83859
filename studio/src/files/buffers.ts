// The open files: their text in the editor, and how it stands to what is on disk.
import { create } from 'zustand';
import { isRefusal } from '../api/http';
import { cache, filesQuery } from '../api/queries';
import { workbench } from '../api/routes';
import type { FileContents, Language } from '../api/types';
import { draftedPaths, dropDraft, readDraft, type StoredDraft, writeDraft } from './drafts';

/** Texts have `\n` alone between lines, as the editor does, so that the server's offsets are the editor's too. */
export interface OpenFile extends StoredDraft {
  readonly project: string;
  readonly path: string;
  readonly language: Language;
  /** As last seen, or null if the file is gone. */
  readonly disk: (FileContents & { readonly lineEnd: string }) | null;
}

export const useOpenFiles = create<ReadonlyMap<string, OpenFile>>(() => new Map());

export const isUnsaved = ({ text, disk }: OpenFile): boolean => text !== disk?.text;
export const isInConflict = ({ base, disk }: OpenFile): boolean => base !== (disk?.version ?? null);

function put(next: OpenFile): void {
  const file = next.disk && !isUnsaved(next) ? { ...next, base: next.disk.version } : next;
  useOpenFiles.setState((files) => new Map(files).set(file.path, file), true);
}

function update(path: string, change: (file: OpenFile) => Partial<OpenFile>): void {
  const file = useOpenFiles.getState().get(path);
  if (!file) return;
  const next = { ...file, ...change(file) };
  // A draft is dropped only by the tab that made it: another tab may have the same file open, unchanged.
  if (isUnsaved(next)) writeDraft(file.project, path, next);
  else if (isUnsaved(file)) dropDraft(file.project, path);
  put(next);
}

function forEditor(contents: FileContents): OpenFile['disk'] {
  const lineEnd = /\r\n?|\n/.exec(contents.text)?.[0] ?? '\n';
  return { ...contents, lineEnd, text: contents.text.replace(/\r\n?/g, '\n') };
}

/** Gives null if there is no such file. */
async function read(path: string): Promise<OpenFile['disk']> {
  try {
    return forEditor(await workbench('GET /api/studio/file', { path }));
  } catch (error) {
    if (isRefusal(error, 'not-found')) return null;
    throw error;
  }
}

export async function openFile(path: string): Promise<void> {
  const [{ name: project }, disk] = await Promise.all([cache.ensureQueryData(filesQuery), read(path)]);
  if (useOpenFiles.getState().has(path)) return;
  const draft = readDraft(project, path) ?? (disk && { text: disk.text, base: disk.version });
  if (!draft) throw new Error(`The project has no file ${path}.`);
  if (draft.text === disk?.text) dropDraft(project, path);
  put({ ...draft, project, path, disk, language: disk?.language ?? 'text' });
}

/** Opens each file that an earlier visit left unsaved. */
export async function openDrafts(): Promise<void> {
  const { name } = await cache.ensureQueryData(filesQuery);
  await Promise.all(draftedPaths(name).map(openFile));
}

/** Gives up any unsaved edits. */
export function closeFile(file: OpenFile): void {
  if (isUnsaved(file)) dropDraft(file.project, file.path);
  useOpenFiles.setState((files) => new Map([...files].filter(([path]) => path !== file.path)), true);
}

export function editFile(path: string, text: string): void {
  update(path, () => ({ text }));
}

// Reads and writes take turns, so that the news of one's own save is never taken for a conflict.
let lastTurn: Promise<unknown> = Promise.resolve();

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const turn = lastTurn.then(work, work);
  lastTurn = turn;
  return turn;
}

async function catchUp(path: string): Promise<void> {
  const disk = await read(path);
  update(path, (file) => {
    if (!disk) return { disk, base: null };
    return isUnsaved(file) ? { disk } : { disk, text: disk.text };
  });
}

/** Takes in a change on disk. Unsaved edits stay, and are then in conflict with it. */
export function reloadFile(path: string): Promise<void> {
  return inTurn(() => catchUp(path));
}

/** Gives false, and writes nothing, if the file on disk is no longer the one that the edits started from. */
export function saveFile(path: string): Promise<boolean> {
  return inTurn(async () => {
    const file = useOpenFiles.getState().get(path);
    if (!file || !isUnsaved(file)) return true;
    const text = file.text.replaceAll('\n', file.disk?.lineEnd ?? '\n');
    try {
      const saved = await workbench('PUT /api/studio/file', { path, text, version: file.base });
      update(path, () => ({ disk: forEditor(saved), base: saved.version }));
      return true;
    } catch (error) {
      if (!isRefusal(error, 'conflict')) throw error;
      await catchUp(path);
      return false;
    }
  });
}

/** Saves over the version on disk that the user has now seen, and over no later one. */
export function overwriteFile({ path, disk }: OpenFile): Promise<boolean> {
  update(path, () => ({ base: disk?.version ?? null }));
  return saveFile(path);
}

export function revertFile(path: string): void {
  update(path, ({ disk, text }) => ({ text: disk?.text ?? text }));
}
