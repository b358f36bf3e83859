import { useEffect, useState } from 'react';
import { PROJECT, refresh } from '../api/queries';
import { follow } from '../api/streams';
import type { Change } from '../api/types';
import { toastFailure } from '../ui/toasts';
import { isUnsaved, openDrafts, reloadFile, useOpenFiles } from './buffers';

function warnIfUnsaved(event: BeforeUnloadEvent): void {
  if ([...useOpenFiles.getState().values()].some(isUnsaved)) event.preventDefault();
}

function takeIn({ paths }: Change): void {
  // The first event names no file. Anything may have changed while the feed was down.
  const open = [...useOpenFiles.getState().keys()];
  for (const path of open) if (paths.length === 0 || paths.includes(path)) reloadFile(path).catch(toastFailure);
  refresh(PROJECT);
}

/** Keeps Studio in step with the project's folder. Gives the cause while it cannot. */
export function useProjectChanges(): Error | null {
  const [failure, setFailure] = useState<Error | null>(null);
  useEffect(() => {
    openDrafts().catch(setFailure);
    addEventListener('beforeunload', warnIfUnsaved);
    return follow(
      'GET /api/studio/changes',
      {},
      {
        onEvent: ({ data }) => takeIn(JSON.parse(data)),
        onState: (cause) => setFailure(cause instanceof TypeError ? new Error('The server has gone away.') : cause),
      },
    );
  }, []);
  return failure;
}
