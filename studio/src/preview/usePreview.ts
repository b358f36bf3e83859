import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { PROJECT } from '../api/queries';
import { workbench } from '../api/routes';
import type { Draft, PreviewStep } from '../api/types';

/** Runs nothing until there are steps. From then on it follows the text, the functions and the sample files. */
export function usePreview(draft: Draft, steps: readonly PreviewStep[] | undefined) {
  return useQuery({
    queryKey: [PROJECT, 'preview', draft, steps],
    queryFn: ({ signal }) => workbench('POST /api/studio/preview', { ...draft, steps: steps ?? [] }, signal),
    enabled: steps !== undefined,
    placeholderData: steps && keepPreviousData,
    gcTime: 0,
  });
}
