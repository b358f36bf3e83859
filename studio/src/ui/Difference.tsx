import './difference.css';
import { diffLines } from 'diff';
import { Scroll } from './Scroll';

const CONTEXT = 3;

function shortened(same: readonly string[]): readonly string[] {
  const hidden = same.length - 2 * CONTEXT;
  return hidden < 2 ? same : same.toSpliced(CONTEXT, hidden, `⋯ ${hidden} more lines are the same`);
}

/** The lines of two texts, with those that only one has marked. */
export function Difference({ before, after }: { before: string; after: string }) {
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) => {
    const Tag = added ? 'ins' : removed ? 'del' : 'span';
    const all = value.replace(/\n$/, '').split('\n');
    return (added || removed ? all : shortened(all)).map((text) => ({ Tag, text }) as const);
  });
  return (
    <Scroll label="Differences" className="difference code">
      {[...lines.entries()].map(([line, { Tag, text }]) => (
        <Tag key={line}>{text}</Tag>
      ))}
    </Scroll>
  );
}
