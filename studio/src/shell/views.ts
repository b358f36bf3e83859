import { Activity, Database, type LucideIcon, SquareFunction, Workflow } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { DevelopView } from '../develop/DevelopView';
import type { View } from './location';

interface ViewEntry {
  readonly title: string;
  readonly icon: LucideIcon;
  readonly Page: ComponentType<{ subject: string }>;
}

/** All but the first view load when they are first shown. */
export const VIEW_ENTRIES: Record<View, ViewEntry> = {
  develop: { title: 'Develop', icon: Workflow, Page: DevelopView },
  functions: { title: 'Functions', icon: SquareFunction, Page: lazy(() => import('../functions/FunctionsView')) },
  sql: { title: 'SQL', icon: Database, Page: lazy(() => import('../sql/SqlView')) },
  operations: { title: 'Operations', icon: Activity, Page: lazy(() => import('../operations/OperationsView')) },
};
