import { existsSync } from 'node:fs';
import { isatty } from 'node:tty';
import { givesRows } from '../../engine/database/statements/index.js';
import { parseScript, type Statement, tablesIn } from '../../languages/sql/index.js';
import { STDIN } from '../../pipeline/files/descriptors.js';
import { STANDARD } from '../../pipeline/files/input-file.js';
import type { Source } from '../../plan/diagnostic.js';
import { CommandError } from '../exit.js';
import { isSqlFile, readText } from '../files/source-text.js';
import type { ServerFlags } from '../remote/target.js';
import { Stopper } from '../run/stopper.js';
import { type DatabaseFlags, openDatabase, refuseOverwrite, tablesOf } from '../sql/open.js';
import { type OutputFlags, Runner, type ScriptRunner } from '../sql/runner.js';

type SqlFlags = DatabaseFlags & OutputFlags & ServerFlags;

export async function sql(given: string | undefined, flags: SqlFlags): Promise<void> {
  if (given === undefined && isatty(STDIN)) {
    if (flags.output !== undefined) throw new CommandError('--output needs a query or a script');
    const { prompt } = await import('../sql/prompt.js');
    return prompt(await runnerFor(flags));
  }
  const file = given === undefined ? STANDARD : given === STANDARD || isPath(given) ? given : undefined;
  const tables = tablesOf(flags).map(({ path }) => path);
  if ([file, ...tables].filter((path) => path === STANDARD).length > 1)
    throw new CommandError('standard input can hold the SQL or one table, not more');
  const source: Source =
    file === undefined
      ? { name: 'query', text: given ?? '' }
      : { name: file === STANDARD ? 'standard input' : file, text: readText(file) };
  const statements = parseScript(source);
  const results = statements.filter(givesRows).length;
  if (flags.output !== undefined && flags.output !== STANDARD && results !== 1)
    throw new CommandError(`--output takes the rows of one statement, but ${results || 'none'} of these give rows`);
  await refuseOverwrite([...(file ? [file] : []), ...tables, ...statements.flatMap(pathsIn)], flags.output);

  const stopper = new Stopper();
  stopper.catchSignals();
  try {
    const runner = await runnerFor(flags, stopper.signal);
    for await (const _ of runner.runScript(source, stopper.signal));
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
  }
  process.exitCode = stopper.signalExitCode;
}

async function runnerFor(flags: SqlFlags, signal?: AbortSignal): Promise<ScriptRunner> {
  if (flags.server === undefined) return new Runner(await openDatabase(flags, signal), flags);
  return new (await import('../sql/remote-runner.js')).RemoteRunner(flags);
}

/** A query has white space in it, which a script's path has only if there is such a file. */
function isPath(text: string): boolean {
  return existsSync(text) || (isSqlFile(text) && !/\s/.test(text));
}

function pathsIn(statement: Statement): string[] {
  const tables = statement.kind === 'query' ? tablesIn(statement) : [];
  return tables.filter((table) => table.isPath).map(({ text }) => text);
}
