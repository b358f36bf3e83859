import './sql.css';
import { useMutation } from '@tanstack/react-query';
import { Database, Download, Play, Square } from 'lucide-react';
import { useState } from 'react';
import { Chart } from '../data/Chart';
import { DataTable } from '../data/DataTable';
import { counted, formatCount, formatDuration } from '../data/values';
import { stemOf } from '../files/languages';
import { MODIFIER, useShortcut } from '../shell/shortcuts';
import { Button } from '../ui/Button';
import { Scroll } from '../ui/Scroll';
import { Segments } from '../ui/Segments';
import { Empty, Loading, Notice } from '../ui/states';
import { toastFailure } from '../ui/toasts';
import { downloadCsv } from './download';
import { MOST_ROWS, type Run, runSql, useRuns } from './runs';

const MODES = ['Table', 'Chart'] as const;

function statusOf({ state, summary, table }: Run): string {
  if (!summary) return { running: 'Running…', cancelled: 'Cancelled', failed: 'Failed', done: '' }[state];
  const rows = summary.truncated ? `The first ${formatCount(MOST_ROWS)} rows` : counted(table?.rows.length ?? 0, 'row');
  return `${table ? rows : 'Done'} in ${formatDuration(summary.milliseconds)}`;
}

/** Runs what `sqlOf` gives, and shows the outcome. */
export function SqlResults({ path, sqlOf }: { path: string; sqlOf: () => string }) {
  const run = useRuns((runs) => runs[path]);
  const [mode, setMode] = useState<(typeof MODES)[number]>('Table');
  const download = useMutation({
    mutationFn: (sql: string) => downloadCsv(sql, `${stemOf(path)}.csv`),
    onError: toastFailure,
  });
  const start = () => runSql(path, sqlOf());
  useShortcut('Enter', start);

  const isRunning = run?.state === 'running';
  // A download runs the text again, which must not repeat a statement that changes something.
  const hasEffects = Boolean(run?.messages.length);
  const canDownload = run?.state === 'done' && run.table && !hasEffects;
  return (
    <div className="pane">
      <div className="bar spaced">
        <Button
          look={isRunning ? 'danger' : 'primary'}
          icon={isRunning ? Square : Play}
          title={`${MODIFIER} Enter`}
          onClick={isRunning ? () => run.stop.abort() : start}
        >
          {isRunning ? 'Cancel' : 'Run'}
        </Button>
        <span className="muted" role="status">
          {run && statusOf(run)}
        </span>
        <div className="row push">
          <Segments label="Show" options={MODES} value={mode} onChange={setMode} />
          <Button
            icon={Download}
            disabled={!canDownload}
            busy={download.isPending}
            title={
              hasEffects
                ? 'Select the query and run it alone, to download its rows'
                : 'Runs the query again, for all of its rows'
            }
            onClick={() => run && download.mutate(run.sql)}
          >
            Download CSV
          </Button>
        </div>
      </div>
      {!run && (
        <Empty icon={Database} title="No query has run yet">
          <kbd>{MODIFIER} Enter</kbd> runs the selection, or else all of the text.
        </Empty>
      )}
      {run && hasEffects && (
        <Scroll label="Messages" className="sql-messages padded">
          <pre>{run.messages.join('\n')}</pre>
        </Scroll>
      )}
      {run?.failure && (
        <Scroll label="Error" className="padded">
          <Notice tone="bad">
            <pre>{run.failure}</pre>
          </Notice>
        </Scroll>
      )}
      {isRunning && !run.table && <Loading>Running…</Loading>}
      {run?.table &&
        !run.failure &&
        (mode === 'Chart' ? <Chart {...run.table} /> : <DataTable label="Rows" {...run.table} />)}
    </div>
  );
}
