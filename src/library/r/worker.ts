import { rm } from 'node:fs/promises';
import type { BridgeStart } from '../../sdk/index.js';
import { type Interpreter, startInterpreter } from './interpreters.js';
import { readReply } from './wire.js';

export interface Task {
  /** The first request for each new R. */
  readonly opening: Uint8Array;
  readonly timeLimit: number;
  readonly startLimit: number;
}

export type Request = 'start' | 'stop' | Uint8Array;

/** Keeps one R for a script, and starts another after it has failed. */
export const start: BridgeStart<Task, Request, string> = async ({ opening, timeLimit, startLimit }) => {
  let running: Interpreter | undefined;
  let scratch: string | undefined;

  async function stop(): Promise<string> {
    await running?.end();
    // R removes its temporary folder only when it ends by itself.
    if (scratch) await rm(scratch, { recursive: true, force: true });
    running = scratch = undefined;
    return '';
  }

  /** The time limit is kept here, as the bridge's own would end this thread and leave R running. */
  async function ask(interpreter: Interpreter, request: Uint8Array, limit: number): Promise<string> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`R took longer than the time limit of ${limit} ms`)), limit);
    });
    try {
      return await Promise.race([interpreter.ask(request), late]);
    } catch (error) {
      await stop();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async function open(): Promise<Interpreter> {
    const interpreter = await startInterpreter();
    running = interpreter;
    const [folder, syntaxError] = readReply(await ask(interpreter, opening, startLimit));
    if (interpreter.usesDisk) scratch = String(folder);
    if (!syntaxError) return interpreter;
    await stop();
    throw new Error(`the script is not valid R: ${syntaxError}`);
  }

  return async (request) => {
    if (request === 'stop') return stop();
    const interpreter = running ?? (await open());
    return request === 'start' ? '' : ask(interpreter, request, timeLimit);
  };
};
