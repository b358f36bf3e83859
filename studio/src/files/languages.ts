import { Database, FileText, type LucideIcon, Sheet, SquareFunction, Waves, Workflow } from 'lucide-react';
import type { Language } from '../api/types';

export const LANGUAGES: Record<Language, { readonly title: string; readonly icon: LucideIcon }> = {
  siddhiql: { title: 'SiddhiQL', icon: Waves },
  streamsql: { title: 'StreamSQL', icon: Waves },
  sql: { title: 'SQL', icon: Database },
  pipeline: { title: 'Pipeline', icon: Workflow },
  function: { title: 'Functions', icon: SquareFunction },
  data: { title: 'Data', icon: Sheet },
  text: { title: 'Text', icon: FileText },
};

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The file's name without its folder and extension. */
export function stemOf(path: string): string {
  return baseName(path).replace(/\.[^.]*$/, '');
}
