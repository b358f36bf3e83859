import './difference.css';
import { diffLines } from 'diff';
import { Scroll } from './Scroll';

const CONTEXT = 3;

interface Line {
  readonly Tag: 'span' | 'ins' | 'del' | 'em';
  readonly text: string;
}

function shortened(same: readonly Line[]): readonly Line[] {
  const hidden = same.length - 2 * CONTEXT;
  return hidden < 2
    ? same
    : same.toSpliced(CONTEXT, hidden, { Tag: 'em', text: `⋯ ${hidden} more lines are the same` });
}

/** The lines of two texts, with those that only one has marked. */
export function Difference({ before, after }: { before: string; after: string }) {
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) => {
    const Tag = added ? 'ins' : removed ? 'del' : 'span';
    const all = value
      .replace(/\n$/, '')
      .split('\n')
      .map((text): Line => ({ Tag, text }));
    return added || removed ? all : shortened(all);
  });
  return (
    <Scroll label="Differences" className="difference code">
      {[...lines.entries()].map(([line, { Tag, text }]) => (
        <Tag key={line}>{text}</Tag>
      ))}
    </Scroll>
  );
}
