import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { optionalPackage } from '../../sdk/index.js';
import { ANSWERER, REPLY_MARK, SERVER } from './program.js';
import { numberBytes } from './wire.js';

/** A running R. */
export interface Interpreter {
  /** Gives the reply. It rejects only if R itself has ended. */
  ask(request: Uint8Array): Promise<string>;
  /** Ends R at once, whatever it is doing. */
  end(): Promise<void>;
  /** Whether its temporary folder is on the real disk. */
  readonly usesDisk: boolean;
}

const HAS_PROCESS_GROUPS = process.platform !== 'win32';
const LONGEST_COMPLAINT = 500;
/** webR would pass on what a script prints, into the results on standard output. */
const QUIET_ANSWER = 'capture.output(reply <- suppressWarnings(suppressMessages(answer(bytes)))); reply';

function talkTo(child: ChildProcessWithoutNullStreams, pid: number): Interpreter {
  let waiting: { resolve(reply: string): void; reject(error: Error): void } | undefined;
  let complaint = '';
  let ending: Error | undefined;
  const ended = once(child, 'exit').then(([code, signal]) => {
    ending = new Error(`R ended with ${signal ?? `status ${code}`}. ${complaint}`.trim());
    waiting?.reject(ending);
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    complaint = (complaint + text).slice(-LONGEST_COMPLAINT);
  });
  // A write fails only if R has ended, which is reported above.
  child.stdin.on('error', () => {});
  createInterface({ input: child.stdout }).on('line', (line) => {
    if (line.startsWith(REPLY_MARK)) waiting?.resolve(line.slice(REPLY_MARK.length));
  });
  return {
    usesDisk: true,
    ask: (request) =>
      new Promise((resolve, reject) => {
        if (ending) return reject(ending);
        waiting = { resolve, reject };
        complaint = '';
        child.stdin.write(Buffer.concat([numberBytes([request.length]), request]));
      }),
    async end() {
      // The whole group, so that programs which the script started end too.
      if (!ending) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
      await ended;
    },
  };
}

async function startRscript(): Promise<Interpreter | undefined> {
  const child = spawn('Rscript', ['-e', "eval(parse(text=Sys.getenv('MILLRACE_R_SERVER')))"], {
    env: { ...process.env, MILLRACE_R_SERVER: SERVER },
    detached: HAS_PROCESS_GROUPS,
  });
  if (child.pid !== undefined) return talkTo(child, child.pid);
  const [error] = await once(child, 'error');
  if (error.code === 'ENOENT') return undefined;
  throw error;
}

/** The little of webR that is used. It is no dependency, so its own types are not at hand. */
interface WebR {
  init(): Promise<unknown>;
  close(): void;
  evalR(code: string): Promise<unknown>;
  evalRString(code: string, options: { env: object }): Promise<string>;
}

async function startWebR(): Promise<Interpreter | undefined> {
  const file = optionalPackage('webr');
  if (!file) return undefined;
  const r: WebR = new (createRequire(import.meta.url)(file).WebR)();
  await r.init();
  const answer = await r.evalR(ANSWERER);
  return {
    usesDisk: false,
    ask: (bytes) => r.evalRString(QUIET_ANSWER, { env: { answer, bytes } }),
    end: async () => r.close(),
  };
}

export async function startInterpreter(): Promise<Interpreter> {
  const interpreter = (await startRscript()) ?? (await startWebR());
  if (interpreter) return interpreter;
  // webR 0.6 needs ws in Node, but does not depend on it.
  throw new Error('it needs R: run "npm install webr ws", or install R so that Rscript is on the PATH');
}
