import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { Span } from '../api/types';
import { Empty, Loaded, TONE_ICONS } from '../ui/states';
import type { Findings } from './problems';

function positionOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  return `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

export function ProblemList({ query, onPick }: { query: UseQueryResult<Findings>; onPick: (span: Span) => void }) {
  return (
    <Loaded query={query}>
      {({ text, problems }) =>
        problems.length === 0 ? (
          <Empty icon={CircleCheck} title="No problems">
            The text is checked as you type.
          </Empty>
        ) : (
          <ul className="scroll problems">
            {[...problems.entries()].map(([index, { severity, message, hint, span }]) => {
              const tone = severity === 'error' ? 'bad' : 'warning';
              const Icon = TONE_ICONS[tone];
              return (
                <li key={index}>
                  <button type="button" className="item" onClick={() => onPick(span)}>
                    <span className={`row tone-${tone}`}>
                      <Icon aria-label={severity} />
                    </span>
                    <span className="code muted">{positionOf(text, span.start)}</span>
                    <span>
                      {message} <span className="muted">{hint}</span>
                    </span>
                  </button>
                </li>
              );
            })}
          </ul>
        )
      }
    </Loaded>
  );
}
