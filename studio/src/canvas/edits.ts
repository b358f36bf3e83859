// The canvas holds nothing of its own: the server turns each action into an edit of the text.
import { queryOptions } from '@tanstack/react-query';
import { workbench } from '../api/routes';
import type { Diagram, DiagramNode, Draft, Edited, PipelineEdit } from '../api/types';
import { editFile, useOpenFiles } from '../files/buffers';

export interface CanvasDialogProps {
  readonly draft: Draft;
  readonly diagram: Diagram;
  /** Gets the node that was added or changed, if any was. */
  readonly onClose: (changed?: string) => void;
}

export const stageKindsQuery = queryOptions({
  queryKey: ['stages'],
  queryFn: () => workbench('GET /api/studio/stages'),
  staleTime: Infinity,
});

/** Puts an edited text in the editor, and gives the node that the edit was about. */
export function accept(draft: Draft, { text, node }: Edited): string | undefined {
  if (useOpenFiles.getState().get(draft.path)?.text !== draft.text) {
    throw new Error('The text changed meanwhile, so this edit was not made.');
  }
  editFile(draft.path, text);
  return node;
}

/** Makes all of the edits, or none. */
export async function editPipeline(draft: Draft, edits: readonly PipelineEdit[]): Promise<string | undefined> {
  let edited: Edited = { text: draft.text };
  for (const edit of edits) edited = await workbench('POST /api/studio/edit', { ...draft, text: edited.text, edit });
  return accept(draft, edited);
}

export function laneOptions({ stage }: DiagramNode) {
  return [...(stage?.lanes ?? []), 'errors'].map((lane) => ({ value: lane, label: lane || 'records' }));
}
