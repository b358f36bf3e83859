import dagre from '@dagrejs/dagre';
import type { XYPosition } from '@xyflow/react';
import type { Diagram } from '../api/types';

export const NODE_SIZE = { width: 216, height: 50 };

export type Direction = 'down' | 'right';

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** The top left corner of each node. */
  readonly corners: ReadonlyMap<string, XYPosition>;
  /** For each edge, the points between its ends that keep it clear of other nodes. */
  readonly bends: ReadonlyMap<string, readonly XYPosition[]>;
}

/** The text holds no positions, so every diagram is laid out afresh. Dagre gets numbers, as some names are special to it. */
export function layOut({ nodes, edges }: Diagram, direction: Direction): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  // Lines that fan out look better with room to turn, which a small diagram can spare.
  const isRoomy = nodes.length <= 5 && new Set(edges.map(({ from }) => from)).size < edges.length;
  const ranks = direction === 'down' ? { rankdir: 'TB', ranksep: isRoomy ? 64 : 38 } : { rankdir: 'LR', ranksep: 96 };
  graph.setGraph({ ...ranks, nodesep: 24 });
  const numbers = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const links = edges.flatMap(({ id, from, to }, index) => {
    const [v, w] = [numbers.get(from), numbers.get(to)];
    return v && w ? [{ id, link: { v, w, name: `e${index}` } }] : [];
  });
  for (const number of numbers.values()) graph.setNode(number, { ...NODE_SIZE });
  // Dagre puts later edges first.
  for (const { link } of links.toReversed()) graph.setEdge(link, {});
  dagre.layout(graph);

  const cornerOf = ({ x, y }: XYPosition) => ({ x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    corners: new Map([...numbers].map(([id, number]) => [id, cornerOf(graph.node(number))])),
    bends: new Map(links.map(({ id, link }) => [id, graph.edge(link).points.slice(1, -1)])),
  };
}
