import './difference.css';
import { diffLines } from 'diff';
import { Scroll } from './Scroll';

/** The lines of two texts, with those that only one has marked. */
export function Difference({ before, after }: { before: string; after: string }) {
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) => {
    const Tag = added ? 'ins' : removed ? 'del' : 'span';
    return value
      .replace(/\n$/, '')
      .split('\n')
      .map((text) => ({ Tag, text }) as const);
  });
  return (
    <Scroll label="Differences" className="difference code">
      {[...lines.entries()].map(([line, { Tag, text }]) => (
        <Tag key={line}>{text}</Tag>
      ))}
    </Scroll>
  );
}
