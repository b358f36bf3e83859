import { CircleCheck } from 'lucide-react';
import type { Preview } from '../api/types';
import { Scroll } from '../ui/Scroll';
import { Empty } from '../ui/states';
import { RecordFields } from './RecordFields';

/** All of a preview's error records, and what its functions logged. */
export function Messages({ errors, notes }: Pick<Preview, 'errors' | 'notes'>) {
  if (errors.length + notes.length === 0)
    return <Empty icon={CircleCheck} title="No error records, and nothing logged" />;
  return (
    <Scroll label="Error records and notes">
      {errors.length > 0 && (
        <table className="table passages">
          <thead>
            <tr>
              <th className="number">#</th>
              <th>Record</th>
              <th>Error</th>
            </tr>
          </thead>
          <tbody>
            {[...errors.entries()].map(([index, error]) => (
              <tr key={index}>
                <td className="number muted">{index + 1}</td>
                <td>
                  <RecordFields value={error.input} />
                </td>
                <td>
                  <p className="tone-bad">{error.message}</p>
                  <p className="muted small">{[error.where, error.node, error.function].filter(Boolean).join(' · ')}</p>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {notes.length > 0 && <pre className="padded">{notes.join('\n')}</pre>}
    </Scroll>
  );
}
