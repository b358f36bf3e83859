import { type Context, createContext, Script } from 'node:vm';

let watched: { readonly sandbox: Context; readonly script: Script } | undefined;

/** Runs synchronous work. False if it had to be stopped, after so many milliseconds. */
export function finishesWithin(work: () => void, timeout: number | undefined): boolean {
  watched ??= { sandbox: createContext({ work: undefined }), script: new Script('work()') };
  watched.sandbox.work = work;
  try {
    watched.script.runInContext(watched.sandbox, { displayErrors: false, timeout });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
}
