import { useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { PROJECT } from '../api/queries';
import { workbench } from '../api/routes';
import type { Diagram, DiagramRequest } from '../api/types';

export interface DiagramState {
  /** While the text has errors that leave no diagram, this is the last one that there was. */
  readonly diagram: Diagram | undefined;
  readonly isOutdated: boolean;
  readonly error: Error | null;
}

export function useDiagram(draft: DiagramRequest): DiagramState {
  const { data, error } = useQuery({
    queryKey: [PROJECT, 'diagram', draft],
    queryFn: ({ signal }) => workbench('POST /api/studio/diagram', draft, signal),
    gcTime: 0,
  });
  const last = useRef<Omit<DiagramState, 'error'>>({ diagram: undefined, isOutdated: false });
  if (data) {
    const { diagram } = last.current;
    const isBroken = data.nodes.length === 0 && data.problems.some(({ severity }) => severity === 'error');
    // A pipeline with no stages is an error too, but it is the true picture.
    const isOutdated = isBroken && Boolean(diagram?.nodes.length) && !/^\s*(stages:\s*(\[\])?)?\s*$/.test(draft.text);
    last.current = { diagram: isOutdated && diagram ? diagram : data, isOutdated };
  }
  return { ...last.current, error };
}
