import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { DiagramNode, Json, StageKinds } from '../api/types';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Select } from '../ui/Field';
import { Picker } from '../ui/Picker';
import { Loaded } from '../ui/states';
import { ControlField } from './ControlField';
import { type CanvasDialogProps, editPipeline, laneOptions, stageKindsQuery } from './edits';
import { FieldsHint } from './FieldsHint';

type Kind = StageKinds['kinds'][number];
type AddProps = CanvasDialogProps & { readonly after: DiagramNode | undefined };

const GROUPS = { origin: 'Origins', stage: 'Stages', destination: 'Destinations' };

const originsLast = (a: Kind, b: Kind) => Number(a.role === 'origin') - Number(b.role === 'origin');

/** Asks which kind of stage, and then for its settings. */
export function AddStageDialog(props: AddProps) {
  const kinds = useQuery(stageKindsQuery);
  const [kind, setKind] = useState<Kind>();
  const after = props.after?.kind === 'destination' ? undefined : props.after;
  const hasOrigin = props.diagram.nodes.some((node) => node.kind === 'origin' && node.stage);
  if (kind) return <SettingsStep {...props} kind={kind} after={kind.role === 'origin' ? undefined : after} />;
  return (
    <Dialog
      key={kinds.status}
      wide
      title={after ? `Add a stage after ${after.label}` : 'Add a stage'}
      onClose={() => props.onClose()}
    >
      <div className="dialog-body">
        <Loaded query={kinds}>
          {(data) => (
            <Picker
              label="Search stages"
              choices={(hasOrigin ? data.kinds.toSorted(originsLast) : data.kinds).map((one) => ({
                group: GROUPS[one.role],
                name: one.key,
                detail: one.description,
                pick: () => setKind(one),
              }))}
            />
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}

function SettingsStep({ draft, diagram, kind, after, onClose }: AddProps & { kind: Kind }) {
  const [settings, setSettings] = useState<Json>();
  const lanes = after ? laneOptions(after) : [];
  const [lane, setLane] = useState(lanes[0]?.value);
  const add = useMutation({
    mutationFn: () =>
      editPipeline(draft, [{ kind: 'add', key: kind.key, settings, after: after?.id, lane: lane || undefined }]),
    onSuccess: (added) => onClose(added),
  });
  return (
    <FormDialog
      title={`Add ${kind.key}`}
      description={kind.description}
      action="Add"
      progress={add}
      onSubmit={add.mutate}
      onClose={() => onClose()}
    >
      <ControlField
        required
        label={kind.key}
        control={{ ...kind.form, description: undefined }}
        value={settings}
        onChange={setSettings}
      />
      {after && <Select label={`Takes from ${after.label}`} options={lanes} value={lane ?? ''} onChange={setLane} />}
      {kind.role === 'stage' && (
        <FieldsHint from={after ?? diagram.nodes.findLast((node) => node.kind !== 'destination')} />
      )}
    </FormDialog>
  );
}
