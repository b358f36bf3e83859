import './preview.css';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { FileInput, FlaskConical, Keyboard, Play } from 'lucide-react';
import { useState } from 'react';
import { PROJECT } from '../api/queries';
import { workbench } from '../api/routes';
import type { Diagram, Draft, Language, Preview, PreviewStep } from '../api/types';
import { choose, useFileSettings } from '../develop/settings';
import { baseName } from '../files/languages';
import { MODIFIER, useShortcut } from '../shell/shortcuts';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/states';
import { InputDialog } from './InputDialog';
import { Outcome } from './Outcome';
import { Steps } from './Steps';

interface PreviewPanelProps {
  readonly draft: Draft;
  readonly language: Language;
  readonly diagram: Diagram | undefined;
  readonly preview: UseQueryResult<Preview>;
  readonly selected: string | undefined;
  readonly onSelect: (id: string) => void;
}

export function PreviewPanel({ draft, language, diagram, preview, selected, onSelect }: PreviewPanelProps) {
  const { steps } = useFileSettings(draft.path);
  const [asking, setAsking] = useState<'file' | 'events'>();
  const isPipeline = language === 'pipeline';
  const samples = useQuery({
    queryKey: [PROJECT, 'samples', draft],
    queryFn: ({ signal }) => workbench('POST /api/studio/samples', draft, signal),
    enabled: !steps && !isPipeline,
    gcTime: 0,
  });
  const suggested = (samples.data ?? []).flatMap(({ isBest, ...sample }): PreviewStep[] =>
    isBest ? [{ kind: 'file', ...sample }] : [],
  );
  const canStart = isPipeline || suggested.length > 0;
  const setSteps = (next: readonly PreviewStep[] | undefined) => choose(draft.path, { steps: next });

  useShortcut('Enter', () => {
    if (steps) preview.refetch();
    else if (canStart) setSteps(suggested);
    else setAsking('events');
  });

  const files = [...new Set(suggested.map((step) => step.kind === 'file' && baseName(step.path)))].join(' and ');
  const start = (
    <Empty
      icon={FlaskConical}
      title="See what each step does to your data"
      actions={
        <>
          {canStart && (
            <Button look="primary" icon={Play} title={`${MODIFIER} Enter`} onClick={() => setSteps(suggested)}>
              {files ? `Preview on ${files}` : 'Run preview'}
            </Button>
          )}
          <Button icon={FileInput} onClick={() => setAsking('file')}>
            Choose a file
          </Button>
          <Button icon={Keyboard} onClick={() => setAsking('events')}>
            Type events
          </Button>
        </>
      }
    >
      A preview runs the text as it stands, saved or not. It writes no file, and sends nothing to a sink.
    </Empty>
  );
  return (
    <>
      {steps ? (
        <div className="panes">
          <Steps {...{ steps, isPipeline }} time={preview.data?.time} onChange={setSteps} onAsk={setAsking} />
          <div className="pane" aria-busy={preview.isFetching}>
            {preview.error && <Failure error={preview.error} onRetry={preview.refetch} />}
            {preview.isPending && <Loading>Running…</Loading>}
            {preview.data && <Outcome path={draft.path} preview={preview.data} {...{ diagram, selected, onSelect }} />}
          </div>
        </div>
      ) : (
        start
      )}
      {asking && (
        <InputDialog
          kind={asking}
          inputs={diagram?.nodes.filter(({ isInput }) => isInput) ?? []}
          onAdd={(step) => setSteps([...(steps ?? []), step])}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
