import { useEffect, useState } from 'react';
import { cache, PROJECT, refresh } from '../api/queries';
import { follow } from '../api/streams';
import type { Change } from '../api/types';
import { toastFailure } from '../ui/toasts';
import { isUnsaved, openDrafts, reloadFile, useOpenFiles } from './buffers';

function warnIfUnsaved(event: BeforeUnloadEvent): void {
  if ([...useOpenFiles.getState().values()].some(isUnsaved)) event.preventDefault();
}

const SOURCE = /\.(ya?ml|siddhi|ssql|sql)$/;
const UNTOUCHED_BY_DATA: readonly unknown[] = ['functions', 'tests'];
const DATA_PAUSE_MS = 1000;
let dataChanges = 0;

/** A log or a sink's file may change all the time, so this refreshes one round after another, with a pause between. */
async function takeInData(): Promise<void> {
  if (dataChanges++ > 0) return;
  for (let seen = 0; seen < dataChanges; ) {
    seen = dataChanges;
    await cache.invalidateQueries({
      queryKey: [PROJECT],
      predicate: ({ queryKey }) => !UNTOUCHED_BY_DATA.includes(queryKey[1]),
    });
    await new Promise((resolve) => setTimeout(resolve, DATA_PAUSE_MS));
  }
  dataChanges = 0;
}

function takeIn({ paths, functions }: Change): void {
  // The first event names no file. Anything may have changed while the feed was down.
  const open = [...useOpenFiles.getState().keys()];
  for (const path of open) if (paths.length === 0 || paths.includes(path)) reloadFile(path).catch(toastFailure);
  if (functions || paths.length === 0 || paths.some((path) => SOURCE.test(path))) refresh(PROJECT);
  else takeInData();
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
