// What a view shows in place of its content: nothing yet, still loading, or failed.
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Refusal } from '../api/http';
import type { Tone } from './Badge';

export const TONE_ICONS = { good: CircleCheck, warning: TriangleAlert, bad: CircleAlert };

export function Notice({ tone, action, children }: { tone: Tone; action?: ReactNode; children: ReactNode }) {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}

/** The message of a text that does not compile is drawn for a terminal, so its parts are put together anew. */
function explanationOf(error: Error): string {
  const diagnostics = error instanceof Refusal ? error.reply.diagnostics : undefined;
  if (!diagnostics?.length) return error.message;
  return diagnostics
    .map(({ line, message, hint }) => `Line ${line}: ${message}${hint ? `\n${hint}` : ''}`)
    .join('\n\n');
}

export function Failure({ error, onRetry }: { error: Error; onRetry?: () => void }) {
  const retry = onRetry && (
    <button type="button" className="link" onClick={onRetry}>
      Try again
    </button>
  );
  return (
    <Notice tone="bad" action={retry}>
      {explanationOf(error)}
    </Notice>
  );
}

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }) {
  return (
    <div className="empty loading" role="status">
      <LoaderCircle className="spinner" />
      <p className="muted">{children}</p>
    </div>
  );
}

/** Renders a query's data once there is any. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} onRetry={query.refetch} /> : <Loading />;
}
