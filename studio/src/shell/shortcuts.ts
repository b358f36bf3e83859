import { useEffect, useEffectEvent } from 'react';

/** How the key that goes with a shortcut is written here. */
export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

/** Runs `action` on Ctrl or ⌘ with `key`, wherever the focus is, unless a dialog is open. */
export function useShortcut(key: string, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!document.querySelector('dialog[open]')) action();
  });
  useEffect(() => {
    // It listens on the way down, so as to come before the editor's own keys.
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, []);
}
