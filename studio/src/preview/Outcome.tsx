import { CircleAlert, Inbox } from 'lucide-react';
import { useState } from 'react';
import type { Diagram, Preview, PreviewResult } from '../api/types';
import { Chart } from '../data/Chart';
import { DataTable } from '../data/DataTable';
import { tabulate } from '../data/tabulate';
import { counted, formatCount } from '../data/values';
import { choose, useFileSettings } from '../develop/settings';
import { Badge } from '../ui/Badge';
import { Select } from '../ui/Field';
import { Segments } from '../ui/Segments';
import { Empty } from '../ui/states';
import { Messages } from './Messages';
import { Passages } from './Passages';

const MODES = ['Stages', 'Table', 'Chart', 'Messages'] as const;

interface OutcomeProps {
  readonly path: string;
  readonly preview: Preview;
  readonly diagram: Diagram | undefined;
  readonly selected: string | undefined;
  readonly onSelect: (id: string) => void;
}

export function Outcome({ path, preview, diagram, selected, onSelect }: OutcomeProps) {
  const { outcome: mode = 'Stages' } = useFileSettings(path);
  const setMode = (outcome: typeof mode) => choose(path, { outcome });
  const [resultId, setResultId] = useState('');
  const blocker = preview.problems.find(({ severity }) => severity === 'error');
  if (blocker) {
    return (
      <Empty icon={CircleAlert} title="The preview waits for the errors to be fixed">
        {blocker.message}
      </Empty>
    );
  }

  const { nodes, results, errors, notes } = preview;
  const drawn = new Map(diagram?.nodes.map((one) => [one.id, one]));
  const isWork = (id: string) => ['query', 'stage'].includes(drawn.get(id)?.kind ?? '');
  const node = nodes.find(({ id }) => id === selected) ?? nodes.find(({ id }) => isWork(id)) ?? nodes[0];
  const result =
    results.find(({ id }) => id === resultId) ?? results.findLast(({ count }) => count > 0) ?? results.at(-1);
  const showsResult = mode === 'Table' || mode === 'Chart';
  return (
    <>
      <div className="bar spaced">
        <Segments label="Show" options={MODES} value={mode} onChange={setMode} />
        {mode === 'Stages' && node && (
          <>
            <Select
              inline
              label="Stage"
              options={nodes.map(({ id }) => ({ value: id, label: drawn.get(id)?.label ?? id }))}
              value={node.id}
              onChange={onSelect}
            />
            <span className="muted">
              {formatCount(node.received)} in, {formatCount(node.emitted)} out
              {node.passages.length < node.received && `, the first ${node.passages.length} shown`}
            </span>
          </>
        )}
        {showsResult && result && (
          <>
            <Select
              inline
              label="Result"
              options={results.map(({ id, name }) => ({ value: id, label: name }))}
              value={result.id}
              onChange={setResultId}
            />
            <span className="muted">
              {counted(result.count, 'record')}
              {result.records.length < result.count && `, the last ${formatCount(result.records.length)} shown`}
            </span>
          </>
        )}
        <button
          type="button"
          className="row push"
          hidden={errors.length + notes.length === 0}
          onClick={() => setMode('Messages')}
        >
          {notes.length > 0 && <Badge>{counted(notes.length, 'note')}</Badge>}
          {errors.length > 0 && <Badge tone="bad">{counted(errors.length, 'error record')}</Badge>}
        </button>
      </div>
      {mode === 'Stages' && <Passages passages={node?.passages ?? []} />}
      {showsResult && <Result key={result?.id} result={result} asChart={mode === 'Chart'} />}
      {mode === 'Messages' && <Messages {...{ errors, notes }} />}
    </>
  );
}

function Result({ result, asChart }: { result: PreviewResult | undefined; asChart: boolean }) {
  if (!result?.count) {
    return (
      <Empty icon={Inbox} title="No results yet">
        If a window still holds the events, step the clock or end the input.
      </Empty>
    );
  }
  const table = tabulate(
    result.records.map(({ value }) => value),
    result.fields,
  );
  if (asChart) return <Chart {...table} times={result.records.map(({ time }) => time)} />;
  return <DataTable label={`Records of ${result.name}`} {...table} />;
}
