// Unsaved text, kept in the browser so that it outlives the tab.
import { toast } from '../ui/toasts';

export interface StoredDraft {
  readonly text: string;
  /** The version on disk that the edits started from. */
  readonly base: string | null;
}

const prefixOf = (project: string) => `millrace:draft:1:${project}/`;

export function readDraft(project: string, path: string): StoredDraft | null {
  return JSON.parse(localStorage.getItem(prefixOf(project) + path) ?? 'null');
}

export function draftedPaths(project: string): string[] {
  const prefix = prefixOf(project);
  return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? [key.slice(prefix.length)] : []));
}

export function writeDraft(project: string, path: string, { text, base }: StoredDraft): void {
  try {
    localStorage.setItem(prefixOf(project) + path, JSON.stringify({ text, base }));
  } catch {
    toast('warning', `The browser has no room to keep your edits of ${path}. Save it before you leave.`);
  }
}

export function dropDraft(project: string, path: string): void {
  localStorage.removeItem(prefixOf(project) + path);
}
