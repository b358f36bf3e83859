import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { PROJECT } from '../api/queries';
import { workbench } from '../api/routes';
import type { Draft, Problem } from '../api/types';
import { useSettled } from '../ui/useSettled';

/** Shorter than a pause between words, and longer than one between letters. */
const PAUSE_MS = 150;

/** Problems, with the text that their spans are offsets into. */
export interface Findings {
  readonly text: string;
  readonly problems: readonly Problem[];
}

export function useFindings(typed: Draft, enabled = true) {
  const draft = { ...typed, text: useSettled(typed.text, PAUSE_MS) };
  return useQuery({
    queryKey: [PROJECT, 'problems', draft],
    queryFn: async ({ signal }): Promise<Findings> => ({
      text: draft.text,
      problems: await workbench('POST /api/studio/diagnostics', draft, signal),
    }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  });
}
