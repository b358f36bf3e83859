import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import {
  CircleAlert,
  Funnel,
  Layers,
  LogIn,
  LogOut,
  type LucideIcon,
  Sigma,
  SlidersHorizontal,
  Table,
  Timer,
  Waves,
} from 'lucide-react';
import type { DiagramNode } from '../api/types';
import { Badge } from '../ui/Badge';

const ICONS: Record<DiagramNode['kind'], LucideIcon> = {
  stream: Waves,
  table: Table,
  window: Layers,
  aggregation: Sigma,
  trigger: Timer,
  query: Funnel,
  source: LogIn,
  sink: LogOut,
  origin: LogIn,
  stage: SlidersHorizontal,
  destination: LogOut,
};

export type CardNode = Node<{ node: DiagramNode; errors: number; hasProblem: boolean }>;

export function NodeCard({ data, sourcePosition, targetPosition, isConnectable }: NodeProps<CardNode>) {
  const { node, errors, hasProblem } = data;
  const Icon = hasProblem ? CircleAlert : ICONS[node.kind];
  const fields = node.fields.map(({ name, type }) => `${name} ${type}`);
  const summary =
    node.kind === 'stream' || node.kind === 'table' ? node.fields.map(({ name }) => name).join(', ') : node.summary;
  return (
    <div className="node" data-kind={node.kind} data-problem={hasProblem} title={[node.summary, ...fields].join('\n')}>
      <Handle type="target" position={targetPosition ?? Position.Top} isConnectable={isConnectable} />
      <span className="node-icon">
        <Icon />
      </span>
      <div className="clip">
        <div className="clip node-name">{node.label}</div>
        <div className="clip node-summary">{summary || node.kind}</div>
      </div>
      {errors > 0 && <Badge tone="bad">{errors}</Badge>}
      <Handle type="source" position={sourcePosition ?? Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}
