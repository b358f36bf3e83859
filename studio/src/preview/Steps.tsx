import { Clock, FileInput, Flag, Keyboard, RotateCcw, StepForward, Workflow, X } from 'lucide-react';
import { useState } from 'react';
import type { PreviewStep } from '../api/types';
import { formatDuration, formatTime } from '../data/values';
import { baseName } from '../files/languages';
import { Button, IconButton } from '../ui/Button';
import { Select } from '../ui/Field';

const STRIDES = [100, 1000, 5000, 10_000, 30_000, 60_000, 600_000, 3_600_000, 86_400_000].map((milliseconds) => ({
  value: String(milliseconds),
  label: formatDuration(milliseconds),
}));
const ICONS = { file: FileInput, events: Keyboard, advance: Clock, flush: Flag };

function describe(step: PreviewStep): string {
  if (step.kind === 'advance') return `Wait ${formatDuration(step.milliseconds)}`;
  if (step.kind === 'flush') return 'End of input';
  const what = step.kind === 'file' ? baseName(step.path) : 'Typed events';
  return step.stream ? `${what} → ${step.stream}` : what;
}

interface StepsProps {
  readonly steps: readonly PreviewStep[];
  readonly isPipeline: boolean;
  /** The clock after the last step. */
  readonly time: number | undefined;
  /** Gets undefined to end the preview. */
  readonly onChange: (steps: readonly PreviewStep[] | undefined) => void;
  readonly onAsk: (kind: 'file' | 'events') => void;
}

/** What the preview is fed, in order, and the controls that add to it. */
export function Steps({ steps, isPipeline, time, onChange, onAsk }: StepsProps) {
  const [stride, setStride] = useState('1000');
  const add = (step: PreviewStep) => onChange([...steps, step]);
  return (
    <section className="sidebar steps" aria-label="Input of the preview">
      <div className="bar">
        <strong>Input</strong>
        <IconButton className="push" icon={FileInput} label="Add a file" onClick={() => onAsk('file')} />
        <IconButton icon={Keyboard} label="Add typed events" onClick={() => onAsk('events')} />
        <IconButton icon={Flag} label="End the input, so that batches flush" onClick={() => add({ kind: 'flush' })} />
        <IconButton icon={RotateCcw} label="Start over" onClick={() => onChange(undefined)} />
      </div>
      <ol className="scroll">
        {steps.length === 0 && (
          <li className="row muted">
            <Workflow />
            {isPipeline ? 'The pipeline’s own origin' : 'No events yet'}
          </li>
        )}
        {[...steps.entries()].map(([index, step]) => {
          const Icon = ICONS[step.kind];
          return (
            <li key={index} className="row" title={step.kind === 'events' ? step.text : describe(step)}>
              <Icon className="muted" />
              <span className="clip">{describe(step)}</span>
              <IconButton
                className="push"
                icon={X}
                label={`Remove step ${index + 1}`}
                onClick={() => onChange(steps.toSpliced(index, 1))}
              />
            </li>
          );
        })}
      </ol>
      <div className="stack tight clock">
        <div className="row muted">
          <Clock />
          <output className="code" aria-label="Clock, in UTC">
            {time === undefined ? '…' : formatTime(time)}
          </output>
        </div>
        <div className="row">
          <Button icon={StepForward} onClick={() => add({ kind: 'advance', milliseconds: Number(stride) })}>
            Step clock
          </Button>
          <Select inline label="by" options={STRIDES} value={stride} onChange={setStride} />
        </div>
      </div>
    </section>
  );
}
