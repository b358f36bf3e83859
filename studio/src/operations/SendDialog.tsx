import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { server } from '../api/routes';
import type { StreamSchema } from '../api/types';
import { eventTemplate } from '../data/template';
import { counted } from '../data/values';
import { FormDialog } from '../ui/Dialog';
import { Select, TextArea } from '../ui/Field';
import { toast } from '../ui/toasts';

interface SendDialogProps {
  readonly name: string;
  /** A pipeline has none, and takes records under any name. */
  readonly streams: readonly StreamSchema[];
  readonly onClose: () => void;
}

export function SendDialog({ name, streams, onClose }: SendDialogProps) {
  const [stream, setStream] = useState(streams[0]?.name ?? 'records');
  const [typed, setTyped] = useState<string>();
  const body = typed ?? eventTemplate(streams.find((one) => one.name === stream)?.fields ?? []);
  const sending = useMutation({
    mutationFn: () => server('POST /api/apps/:name/streams/:stream', { name, stream, body }),
    onSuccess({ accepted }) {
      toast('good', `${counted(accepted, 'event')} sent.`);
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Send events to ${name}`}
      description="These are real events: they change the app’s state, and reach its sinks."
      action="Send"
      progress={sending}
      onSubmit={sending.mutate}
      onClose={onClose}
    >
      {streams.length > 0 && (
        <Select label="Stream" options={streams.map((one) => one.name)} value={stream} onChange={setStream} />
      )}
      <TextArea required label="Events" rows={9} hint="JSON lines, or a JSON array." value={body} onChange={setTyped} />
    </FormDialog>
  );
}
