// What one has chosen for each file. It lasts as long as the tab.
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { PreviewStep } from '../api/types';
import { stemOf } from '../files/languages';

export interface FileSettings {
  /** The tab under the editor. */
  readonly panel?: string;
  readonly variables?: Readonly<Record<string, string>>;
  /** Absent until a preview has been asked for. */
  readonly steps?: readonly PreviewStep[] | undefined;
  /** How the preview is shown. */
  readonly outcome?: 'Stages' | 'Table' | 'Chart' | 'Messages';
  /** The name that it was last deployed under. */
  readonly appName?: string;
}

const NOTHING_CHOSEN: FileSettings = {};

const useSettings = create(
  persist((): Readonly<Record<string, FileSettings>> => ({}), {
    name: 'millrace:settings',
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function useFileSettings(path: string): FileSettings {
  return useSettings((all) => all[path] ?? NOTHING_CHOSEN);
}

export function choose(path: string, settings: FileSettings): void {
  useSettings.setState((all) => ({ [path]: { ...all[path], ...settings } }));
}

export function useAppName(path: string): string {
  return useFileSettings(path).appName ?? stemOf(path);
}
