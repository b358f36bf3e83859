import { Inbox } from 'lucide-react';
import { memo } from 'react';
import type { Passage } from '../api/types';
import { Badge } from '../ui/Badge';
import { Scroll } from '../ui/Scroll';
import { Empty } from '../ui/states';
import { RecordFields } from './RecordFields';

function PassageRow({ number, passage: { before, after, error } }: { number: number; passage: Passage }) {
  return (
    <tr>
      <td className="number muted">{number}</td>
      <td>
        {before ? (
          <RecordFields value={before.value} changes={after[0]?.changes.filter(({ change }) => change !== 'added')} />
        ) : (
          <span className="muted">The clock, or the end of the input</span>
        )}
      </td>
      <td>
        {[...after.entries()].map(([index, { value, lane, changes }]) => (
          <div key={index} className="row">
            {lane && <Badge tone="accent">{lane}</Badge>}
            <RecordFields value={value} changes={changes.filter(({ change }) => change !== 'removed')} />
          </div>
        ))}
        {error && (
          <p className="tone-bad">
            <Badge tone="bad">error record</Badge> {error}
          </p>
        )}
        {!error && after.length === 0 && <span className="muted">Dropped or held</span>}
      </td>
    </tr>
  );
}

/** Each record as it entered a stage, beside what became of it. */
export const Passages = memo(({ passages }: { passages: readonly Passage[] }) => {
  if (passages.length === 0) return <Empty icon={Inbox} title="No record reached this stage" />;
  return (
    <Scroll label="Records before and after">
      <table className="table passages">
        <thead>
          <tr>
            <th className="number">#</th>
            <th>Before</th>
            <th>After</th>
          </tr>
        </thead>
        <tbody>
          {[...passages.entries()].map(([index, passage]) => (
            <PassageRow key={index} number={index + 1} passage={passage} />
          ))}
        </tbody>
      </table>
    </Scroll>
  );
});
