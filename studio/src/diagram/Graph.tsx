import '@xyflow/react/dist/base.css';
import './diagram.css';
import { Background, MarkerType, Position, ReactFlow } from '@xyflow/react';
import { type SyntheticEvent, useMemo } from 'react';
import type { Diagram, DiagramNode } from '../api/types';
import { type BentEdge, type Figure, Figures, FlowEdge } from './FlowEdge';
import { type Direction, layOut, NODE_SIZE } from './layout';
import { type CardNode, NodeCard } from './NodeCard';
import { Zoom } from './Zoom';

const NODE_TYPES = { card: NodeCard };
const EDGE_TYPES = { flow: FlowEdge };
const ARROW = { type: MarkerType.ArrowClosed, width: 14, height: 14 };
const SIDES = {
  down: { targetPosition: Position.Top, sourcePosition: Position.Bottom },
  right: { targetPosition: Position.Left, sourcePosition: Position.Right },
};
const KEY_HELP = { 'node.a11yDescription.default': '', 'node.a11yDescription.keyboardDisabled': '' };

/** What a run, live or in a preview, adds to a diagram. */
export interface Traffic {
  readonly figures: ReadonlyMap<string, Figure>;
  /** The number of error records, by node. */
  readonly errors: ReadonlyMap<string, number>;
}

interface GraphProps {
  readonly diagram: Diagram;
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly selected: string | undefined;
  readonly onSelect: (node: DiagramNode) => void;
  readonly onOpen?: (node: DiagramNode) => void;
  /** With it, a line can be dragged from one node to another. */
  readonly onConnect?: ((from: string, to: string) => void) | undefined;
}

function hasProblem({ span }: DiagramNode, { problems }: Diagram): boolean {
  if (!span) return false;
  return problems.some((one) => one.severity === 'error' && one.span.start >= span.start && one.span.start < span.end);
}

export function Graph({ diagram, direction, traffic, selected, onSelect, onOpen, onConnect }: GraphProps) {
  const layout = useMemo(() => layOut(diagram, direction), [diagram, direction]);
  const nodes = diagram.nodes.map(
    (node): CardNode => ({
      id: node.id,
      type: 'card',
      position: layout.corners.get(node.id) ?? { x: 0, y: 0 },
      selected: node.id === selected,
      ariaLabel: `${node.kind} ${node.label}`,
      data: { node, errors: traffic.errors.get(node.id) ?? 0, hasProblem: hasProblem(node, diagram) },
      measured: NODE_SIZE,
      ...NODE_SIZE,
      ...SIDES[direction],
    }),
  );
  const edges = diagram.edges.map(
    ({ id, from, to, lane }): BentEdge => ({
      id,
      type: 'flow',
      source: from,
      target: to,
      markerEnd: { ...ARROW, color: traffic.figures.get(id)?.isFlowing ? 'var(--accent)' : 'var(--edge)' },
      data: { lane, bends: layout.bends.get(id) ?? [] },
    }),
  );

  function selectFocused({ target }: SyntheticEvent): void {
    const node = diagram.nodes.find(({ id }) => id === (target as HTMLElement).dataset.id);
    if (node) onSelect(node);
  }

  return (
    <Figures value={traffic.figures}>
      <ReactFlow
        aria-label="Diagram"
        className={onConnect ? 'editable' : ''}
        {...{ nodes, edges }}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        nodesDraggable={false}
        nodesConnectable={Boolean(onConnect)}
        edgesFocusable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        connectionRadius={60}
        minZoom={0.15}
        panOnScroll
        elevateNodesOnSelect={false}
        ariaLabelConfig={KEY_HELP}
        proOptions={{ hideAttribution: true }}
        onFocus={selectFocused}
        onNodeClick={(_event, { data }) => onSelect(data.node)}
        onNodeDoubleClick={(_event, { data }) => onOpen?.(data.node)}
        onConnect={({ source, target }) => onConnect?.(source, target)}
      >
        <Background gap={18} color="var(--line-strong)" />
        <Zoom width={layout.width} height={layout.height} />
      </ReactFlow>
    </Figures>
  );
}
