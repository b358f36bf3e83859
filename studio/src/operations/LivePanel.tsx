import { Pause, Play, RadioTower, Send } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useNeed } from '../api/access';
import type { AppInfo, Field } from '../api/types';
import { Chart } from '../data/Chart';
import { DataTable } from '../data/DataTable';
import { tabulate } from '../data/tabulate';
import { counted, formatCompact } from '../data/values';
import { Button } from '../ui/Button';
import { Select } from '../ui/Field';
import { Segments } from '../ui/Segments';
import { Empty, Failure, Loading } from '../ui/states';
import { SendDialog } from './SendDialog';
import { useTail } from './useTail';

const MODES = ['Chart', 'Table'] as const;
const TABLE_ROWS = 50;
const NO_FIELDS: readonly Field[] = [];

/** The events of a deployed app, as they happen. */
export function LivePanel({ app }: { app: AppInfo }) {
  const need = useNeed('send');
  const streams = app.status.schemas.filter(({ kind }) => kind === 'stream');
  const names = (app.language === 'pipeline' ? app.status.stages : streams).map(({ name }) => name);
  const [chosen, setChosen] = useState('');
  const [mode, setMode] = useState<(typeof MODES)[number]>();
  const [isPaused, setPaused] = useState(false);
  const [isSending, setSending] = useState(false);
  const stream = names.includes(chosen) ? chosen : names.at(-1);
  if (stream === undefined) {
    return (
      <Empty icon={RadioTower} title={`The app is ${app.status.state}`}>
        {app.status.problem}
      </Empty>
    );
  }

  const shown = mode ?? (app.language === 'pipeline' ? 'Table' : 'Chart');
  const fields = streams.find(({ name }) => name === stream)?.fields ?? NO_FIELDS;
  return (
    <>
      <div className="bar spaced">
        <Segments label="Show" options={MODES} value={shown} onChange={setMode} />
        <Select
          inline
          label={app.language === 'pipeline' ? 'Stage' : 'Stream'}
          options={names}
          value={stream}
          onChange={setChosen}
        />
        <div className="row push">
          <Button look="quiet" icon={isPaused ? Play : Pause} onClick={() => setPaused(!isPaused)}>
            {isPaused ? 'Resume' : 'Pause'}
          </Button>
          <Button icon={Send} onClick={() => setSending(true)} {...need}>
            Send events
          </Button>
        </div>
      </div>
      <Events
        key={`${app.name}/${stream}`}
        name={app.name}
        {...{ stream, fields, isPaused }}
        asChart={shown === 'Chart'}
      />
      {isSending && <SendDialog name={app.name} streams={streams} onClose={() => setSending(false)} />}
    </>
  );
}

interface EventsProps {
  readonly name: string;
  readonly stream: string;
  readonly fields: readonly Field[];
  readonly isPaused: boolean;
  readonly asChart: boolean;
}

function Events({ name, stream, fields, isPaused, asChart }: EventsProps): ReactNode {
  const { events, missed, isOpen, failure } = useTail(name, stream, isPaused);
  const table = useMemo(() => {
    const values = events.map(({ value }) => value);
    return tabulate(asChart ? values : values.slice(-TABLE_ROWS).reverse(), fields);
  }, [events, fields, asChart]);
  if (events.length === 0) {
    if (failure) return <Failure error={failure} />;
    if (!isOpen && !isPaused) return <Loading>Connecting…</Loading>;
    return (
      <Empty icon={RadioTower} title="Waiting for events">
        Each event that reaches {stream} from now on shows here.
      </Empty>
    );
  }
  // Events that came in one burst have nearly one time, and are better drawn in their order.
  const times = events.map(({ time }) => time);
  const isSpread = new Set(times.map((time) => Math.round(time / 200))).size > 8;
  return (
    <>
      {failure && <Failure error={failure} />}
      {asChart ? (
        <Chart {...table} times={isSpread ? times : []} />
      ) : (
        <DataTable label={`Events of ${stream}`} {...table} />
      )}
      <p className="footnote muted small">
        Showing {counted(table.rows.length, 'event')}
        {asChart ? '' : ', newest first'}.{missed > 0 && ` This is a sample: ${formatCompact(missed)} more went by.`}
      </p>
    </>
  );
}
