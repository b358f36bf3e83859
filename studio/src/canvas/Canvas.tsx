import './canvas.css';
import { redo, undo } from '@codemirror/commands';
import type { EditorView } from '@codemirror/view';
import { useMutation } from '@tanstack/react-query';
import { Plus, Settings2, Sigma, Spline, Trash2, Workflow } from 'lucide-react';
import { type KeyboardEvent, type RefObject, useRef, useState } from 'react';
import type { DiagramNode, Draft, Language, PipelineEdit } from '../api/types';
import { Graph, type Traffic } from '../diagram/Graph';
import type { DiagramState } from '../diagram/useDiagram';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/states';
import { toastFailure } from '../ui/toasts';
import { AddStageDialog } from './AddStageDialog';
import { AggregationDialog } from './AggregationDialog';
import { ConfigureDialog } from './ConfigureDialog';
import { ConnectDialog } from './ConnectDialog';
import { editPipeline } from './edits';
import { useFocusOnArrival } from './useFocusOnArrival';

interface CanvasProps {
  readonly draft: Draft;
  readonly language: Language;
  /** Edits on the canvas are edits of this editor's text, so they share its history. */
  readonly view: RefObject<EditorView | null>;
  readonly state: DiagramState;
  readonly traffic: Traffic;
  /** Says what the figures on the edges are. */
  readonly caption: string;
  readonly selected: string | undefined;
  readonly onSelect: (node: DiagramNode) => void;
  readonly onAdd: (id: string) => void;
}

type OpenDialog = { readonly kind: 'add' | 'configure' | 'aggregate' | 'connect'; readonly to?: string };

/** The diagram of a file, with the tools that change the file through it. */
export function Canvas({ draft, language, view, state, traffic, caption, selected, onSelect, onAdd }: CanvasProps) {
  const { diagram, isOutdated, error } = state;
  const [dialog, setDialog] = useState<OpenDialog>();
  const root = useRef<HTMLElement>(null);
  const focusOnArrival = useFocusOnArrival(root, diagram);
  const isPipeline = language === 'pipeline';
  const canEdit = isPipeline && !isOutdated;
  const node = diagram?.nodes.find(({ id }) => id === selected);
  const stage = canEdit && node?.stage ? node : undefined;
  const direct = useMutation({
    mutationFn: (edit: PipelineEdit) => editPipeline(draft, [edit]),
    onError: toastFailure,
  });

  function close(changed?: string): void {
    setDialog(undefined);
    if (changed === undefined) return;
    onAdd(changed);
    focusOnArrival(changed);
  }

  function connect(from: string, to: string): void {
    const source = diagram?.nodes.find(({ id }) => id === from);
    if (source) onSelect(source);
    if (source?.stage?.lanes.join() === '') direct.mutate({ kind: 'connect', from, to });
    else setDialog({ kind: 'connect', to });
  }

  function remove(): void {
    if (!stage) return;
    direct.mutate({ kind: 'remove', stage: stage.id });
    root.current?.focus();
  }

  const open = (kind: OpenDialog['kind']) => () => setDialog({ kind });
  const keys: Record<string, (() => void) | undefined> = {
    a: canEdit ? open('add') : undefined,
    c: stage && open('connect'),
    Enter: stage ? open('configure') : () => view.current?.focus(),
    Delete: remove,
    Backspace: remove,
  };

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, shiftKey, ctrlKey, metaKey } = event;
    if (dialog || (key === 'Enter' && target instanceof HTMLButtonElement)) return;
    const step = () => view.current && (shiftKey ? redo : undo)(view.current);
    const action = ctrlKey || metaKey ? (key.toLowerCase() === 'z' ? step : undefined) : keys[key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const addButton = (
    <Button icon={Plus} disabled={!canEdit} title="Add a stage after the selected one (A)" onClick={open('add')}>
      Add stage
    </Button>
  );
  const shared = diagram && { draft, diagram, onClose: close };
  return (
    <section
      ref={root}
      className={`pane canvas ${isOutdated ? 'outdated' : ''}`}
      aria-label="Canvas"
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <div className="bar">
        {isPipeline && addButton}
        <Button icon={Sigma} disabled={isOutdated || !diagram?.nodes.length} onClick={open('aggregate')}>
          Aggregate
        </Button>
        <span className="push clip muted small">
          {isOutdated ? <Badge tone="warning">As it was before the errors</Badge> : caption}
        </span>
        {isPipeline && (
          <div className="row stage-tools">
            <IconButton icon={Settings2} label="Configure (Enter)" disabled={!stage} onClick={open('configure')} />
            <IconButton icon={Spline} label="Connect (C)" disabled={!stage} onClick={open('connect')} />
            <IconButton icon={Trash2} label="Remove (Delete)" disabled={!stage} onClick={remove} />
          </div>
        )}
      </div>
      {error && <Failure error={error} />}
      {!diagram && !error && <Loading />}
      {diagram?.nodes.length === 0 && (
        <Empty icon={Workflow} title="Nothing to draw yet">
          {isPipeline
            ? 'Add a stage that reads a file, then the stages that work on its records.'
            : 'The diagram appears once the text has no errors.'}
        </Empty>
      )}
      {diagram && diagram.nodes.length > 0 && (
        <Graph
          direction="down"
          {...{ diagram, traffic, selected, onSelect }}
          onOpen={keys.Enter}
          onConnect={canEdit ? connect : undefined}
        />
      )}
      {shared && dialog?.kind === 'add' && <AddStageDialog {...shared} after={stage} />}
      {shared && dialog?.kind === 'aggregate' && <AggregationDialog {...shared} {...{ isPipeline, selected }} />}
      {shared && stage && dialog?.kind === 'configure' && <ConfigureDialog {...shared} node={stage} />}
      {shared && stage && dialog?.kind === 'connect' && <ConnectDialog {...shared} node={stage} to={dialog.to} />}
    </section>
  );
}
