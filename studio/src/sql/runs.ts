// The last run of each SQL text. It goes on, and its result stays, while another view is shown.
import { create } from 'zustand';
import { isSqlInProject } from '../api/access';
import { Refusal, send } from '../api/http';
import { PROJECT, refresh } from '../api/queries';
import { linesOf } from '../api/streams';
import type { SqlFrame } from '../api/types';
import type { Table } from '../data/tabulate';
import { parseExact } from '../data/values';

export const MOST_ROWS = 1000;

export interface Run {
  readonly sql: string;
  readonly stop: AbortController;
  readonly state: 'running' | 'done' | 'cancelled' | 'failed';
  /** Of the statements that give no rows. */
  readonly messages: readonly string[];
  /** Of the last statement that gives any. */
  readonly table?: Table;
  readonly summary?: Extract<SqlFrame, { done: unknown }>['done'];
  readonly failure?: string;
}

export const useRuns = create<Readonly<Record<string, Run>>>(() => ({}));

function withFrame(run: Run, frame: SqlFrame): Run {
  if ('error' in frame) throw new Refusal(frame.error);
  if ('columns' in frame) return { ...run, table: { columns: frame.columns, rows: [] } };
  if ('rows' in frame)
    return { ...run, table: run.table && { ...run.table, rows: [...run.table.rows, ...frame.rows] } };
  if ('message' in frame) return { ...run, messages: [...run.messages, frame.message] };
  return { ...run, state: 'done', summary: frame.done };
}

export async function runSql(path: string, sql: string): Promise<void> {
  if (useRuns.getState()[path]?.state === 'running') return;
  let run: Run = { sql, stop: new AbortController(), state: 'running', messages: [] };
  const { signal } = run.stop;
  const publish = () => useRuns.setState({ [path]: run });
  publish();
  try {
    const query = { limit: MOST_ROWS, project: await isSqlInProject() };
    const call = { body: sql, query, accept: 'application/x-ndjson', signal };
    for await (const line of linesOf(await send('POST /api/sql', call))) {
      run = withFrame(run, parseExact(line) as SqlFrame);
      publish();
    }
    if (run.state === 'running') throw new Error('The connection ended before the query did.');
  } catch (error) {
    run = signal.aborted
      ? { ...run, state: 'cancelled' }
      : { ...run, state: 'failed', failure: (error as Error).message };
    publish();
  }
  if (run.messages.length > 0) refresh(PROJECT);
}
