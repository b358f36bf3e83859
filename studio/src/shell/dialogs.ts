// The dialogs that more than one view can open.
import { create } from 'zustand';

export type SharedDialog = 'palette' | 'new-file' | 'new-function' | 'deploy-functions';

export const useSharedDialog = create<SharedDialog | null>(() => null);

export function openDialog(dialog: SharedDialog): void {
  useSharedDialog.setState(dialog, true);
}

export function closeDialog(): void {
  useSharedDialog.setState(null, true);
}
