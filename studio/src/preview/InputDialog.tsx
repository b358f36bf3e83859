import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { filesQuery } from '../api/queries';
import type { DiagramNode, PreviewStep } from '../api/types';
import { eventTemplate } from '../data/template';
import { FormDialog } from '../ui/Dialog';
import { Select, TextArea, TextField } from '../ui/Field';

interface InputDialogProps {
  readonly kind: 'file' | 'events';
  /** The streams that can be fed. A pipeline has none: the input stands in for its origin. */
  readonly inputs: readonly DiagramNode[];
  readonly onAdd: (step: PreviewStep) => void;
  readonly onClose: () => void;
}

export function InputDialog({ kind, inputs, onAdd, onClose }: InputDialogProps) {
  const files = useQuery(filesQuery).data?.files.filter(({ language }) => language === 'data') ?? [];
  const [stream, setStream] = useState(inputs[0]?.label);
  const [path, setPath] = useState('');
  const [typed, setTyped] = useState<string>();
  const [time, setTime] = useState('');
  const text = typed ?? eventTemplate(inputs.find(({ label }) => label === stream)?.fields ?? []);

  function add(): void {
    const target = { stream, time: time || undefined };
    onAdd(kind === 'file' ? { kind, path, ...target } : { kind, text, ...target });
    onClose();
  }

  const prompt = { value: '', label: files.length > 0 ? 'Choose…' : 'The project has no data file' };
  return (
    <FormDialog
      title={kind === 'file' ? 'Preview on a file' : 'Type events'}
      action="Run"
      onSubmit={add}
      onClose={onClose}
    >
      {kind === 'file' ? (
        <Select
          required
          label="File"
          options={[prompt, ...files.map((file) => file.path)]}
          value={path}
          onChange={setPath}
        />
      ) : (
        <TextArea
          required
          label="Events"
          rows={9}
          hint="JSON lines, a JSON array, or CSV with a header."
          value={text}
          onChange={setTyped}
        />
      )}
      {stream !== undefined && (
        <div className="fields">
          <Select label="Stream" options={inputs.map(({ label }) => label)} value={stream} onChange={setStream} />
          <TextField label="Time column" hint="Optional. It drives the clock." value={time} onChange={setTime} />
        </div>
      )}
    </FormDialog>
  );
}
