import { useMutation } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { useState } from 'react';
import type { DiagramNode, PipelineEdit } from '../api/types';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Select } from '../ui/Field';
import { type CanvasDialogProps, editPipeline, laneOptions } from './edits';

interface ConnectProps extends CanvasDialogProps {
  readonly node: DiagramNode;
  /** The stage that a line was dragged to. */
  readonly to: string | undefined;
}

export function ConnectDialog({ draft, diagram, node, to: dragged, onClose }: ConnectProps) {
  const lanes = laneOptions(node);
  const targets = diagram.nodes
    .filter(({ id, kind, stage }) => stage && kind !== 'origin' && id !== node.id)
    .map(({ id }) => id);
  const present = diagram.edges.filter(({ from, to }) => from === node.id && targets.includes(to));
  const [lane, setLane] = useState(lanes[0]?.value ?? '');
  const [to, setTo] = useState(dragged ?? '');
  const change = useMutation({
    mutationFn: (edit: PipelineEdit) => editPipeline(draft, [edit]),
    onSuccess: () => onClose(),
  });
  return (
    <FormDialog
      title={`Connect ${node.label}`}
      action="Connect"
      progress={change}
      onSubmit={() => change.mutate({ kind: 'connect', from: node.id, lane: lane || undefined, to })}
      onClose={() => onClose()}
    >
      <div className="fields">
        <Select label="Output" options={lanes} value={lane} onChange={setLane} />
        <Select
          required
          label="To stage"
          options={[{ value: '', label: 'Choose…' }, ...targets]}
          value={to}
          onChange={setTo}
        />
      </div>
      {present.length > 0 && (
        <section className="stack tight">
          <h3>Connected now</h3>
          {present.map((edge) => (
            <div key={edge.id} className="row">
              <code>{edge.lane || 'records'}</code>
              <ArrowRight />
              <code className="clip">{edge.to}</code>
              <Button
                className="push"
                aria-label={`Disconnect ${edge.lane || 'records'} from ${edge.to}`}
                onClick={() => change.mutate({ kind: 'disconnect', from: node.id, lane: edge.lane, to: edge.to })}
              >
                Disconnect
              </Button>
            </div>
          ))}
        </section>
      )}
    </FormDialog>
  );
}
