import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps, Position, type XYPosition } from '@xyflow/react';
import { createContext, use } from 'react';

/** What an edge carries: a live rate, or a preview's count. */
export interface Figure {
  readonly text: string;
  readonly isFlowing: boolean;
}

/** By the edge's id. Figures change every second, and this way only the edges are drawn again. */
export const Figures = createContext<ReadonlyMap<string, Figure>>(new Map());

export type BentEdge = Edge<{ lane: string | undefined; bends: readonly XYPosition[] }>;

function curveThrough(points: readonly XYPosition[], isDown: boolean): string {
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1];
    if (!from) return `M${x},${y}`;
    const [middleX, middleY] = [(from.x + x) / 2, (from.y + y) / 2];
    return isDown
      ? `C${from.x},${middleY} ${x},${middleY} ${x},${y}`
      : `C${middleX},${from.y} ${middleX},${y} ${x},${y}`;
  });
  return curves.join('');
}

export function FlowEdge({
  id,
  data,
  sourceX,
  sourceY,
  targetX,
  targetY,
  sourcePosition,
  markerEnd,
}: EdgeProps<BentEdge>) {
  const figure = use(Figures).get(id);
  const bends = data?.bends ?? [];
  const middle = bends[Math.floor(bends.length / 2)] ?? { x: (sourceX + targetX) / 2, y: (sourceY + targetY) / 2 };
  // An edge between neighbouring ranks has nothing to go round.
  const points = [{ x: sourceX, y: sourceY }, ...(bends.length > 1 ? bends : []), { x: targetX, y: targetY }];
  const at = bends.length > 1 ? middle : { x: (sourceX + targetX) / 2, y: (sourceY + targetY) / 2 };
  const label = [data?.lane, figure?.text].filter(Boolean).join(' · ');
  const flowing = figure?.isFlowing ? 'flowing' : '';
  return (
    <>
      <BaseEdge
        path={curveThrough(points, sourcePosition === Position.Bottom)}
        markerEnd={markerEnd}
        className={flowing}
      />
      {label && (
        <EdgeLabelRenderer>
          <span className={`edge-label ${flowing}`} style={{ left: at.x, top: at.y }}>
            {label}
          </span>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
