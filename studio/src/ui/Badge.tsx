import type { ReactNode } from 'react';

export type Tone = 'good' | 'warning' | 'bad';

export function Badge({ tone, children }: { tone?: Tone | 'accent'; children: ReactNode }) {
  return <span className={`badge ${tone ?? ''}`}>{children}</span>;
}
