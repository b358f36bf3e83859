import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { DiagramNode, Json, PipelineEdit } from '../api/types';
import { FormDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { ControlField, Members } from './ControlField';
import { type CanvasDialogProps, editPipeline, stageKindsQuery } from './edits';
import { FieldsHint } from './FieldsHint';

export function ConfigureDialog({ draft, diagram, node, onClose }: CanvasDialogProps & { node: DiagramNode }) {
  const { id, stage } = node;
  const kinds = useQuery(stageKindsQuery).data;
  const [name, setName] = useState(id);
  const [settings, setSettings] = useState(stage?.settings);
  const [common, setCommon] = useState(stage?.common);
  const apply = useMutation({
    mutationFn() {
      const renaming: PipelineEdit[] = name === id ? [] : [{ kind: 'rename', stage: id, name }];
      return editPipeline(draft, [{ kind: 'configure', stage: id, settings, common }, ...renaming]);
    },
    onSuccess: (changed) => onClose(changed),
  });
  if (!stage) return null;
  return (
    <FormDialog
      title={`Configure ${node.label}`}
      description={kinds?.kinds.find(({ key }) => key === stage.key)?.description}
      action="Apply"
      progress={apply}
      onSubmit={apply.mutate}
      onClose={() => onClose()}
    >
      <ControlField
        required
        label={stage.key}
        control={{ ...stage.form, description: undefined }}
        value={settings}
        onChange={setSettings}
      />
      <FieldsHint
        from={diagram.nodes.find((one) => diagram.edges.some(({ from, to }) => from === one.id && to === id))}
      />
      <details className="more">
        <summary>Name, preconditions and errors</summary>
        <div className="stack">
          <TextField label="name" value={name} onChange={setName} />
          <Members
            members={kinds?.common ?? []}
            value={common}
            onChange={(next) => setCommon(next as Record<string, Json>)}
          />
        </div>
      </details>
    </FormDialog>
  );
}
