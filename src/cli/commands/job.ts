import { Job } from '../../engine/database/jobs.js';
import { parseScript, type Statement } from '../../languages/sql/index.js';
import { CommandError } from '../exit.js';
import { keyValues } from '../flags.js';
import { Stopper } from '../run/stopper.js';
import { type DatabaseFlags, openDatabase, refuseOverwrite, tablesOf } from '../sql/open.js';
import { type OutputFlags, Runner } from '../sql/runner.js';
import { printMessage } from '../terminal/messages.js';

interface JobFlags extends DatabaseFlags, OutputFlags {
  readonly input?: readonly string[];
  readonly into?: string;
  readonly set?: readonly string[];
}

export async function job(name: string, args: readonly string[], flags: JobFlags): Promise<void> {
  const { input, into, output, set } = flags;
  if (input && args.length > 0) throw new CommandError("give the job --input or its driver's arguments, not both");
  if (!input && (into ?? set) !== undefined) throw new CommandError('--into and --set go with --input');
  if (into !== undefined && output !== undefined) throw new CommandError('give --into or --output, not both');
  await refuseOverwrite([...(input ?? args), ...tablesOf(flags).map(({ path }) => path)], output);

  const database = await openDatabase(flags);
  const runner = new Runner(database, flags);
  const stopper = new Stopper();
  const chosen = new Job(name, database, { signal: stopper.signal });
  stopper.catchSignals();

  async function runOnce(input: readonly string[]): Promise<void> {
    const running = await chosen.start({
      input,
      output: into,
      parameters: Object.fromEntries(keyValues('--set', set)),
    });
    try {
      if (running.message === undefined) await runner.writer.write(running);
      else printMessage(running.message);
    } finally {
      running.end();
    }
  }

  async function runDriver(): Promise<void> {
    const rows = await chosen.drive(args);
    if (rows.length === 0) return;
    await database.register('result', rows);
    const source = { name, text: 'SELECT * FROM result' };
    await runner.run(source, parseScript(source)[0] as Statement, stopper.signal);
  }

  await (input ? runOnce(input) : runDriver()).catch((error) => {
    if (!stopper.signal.aborted) throw error;
  });
  process.exitCode = stopper.signalExitCode;
}
