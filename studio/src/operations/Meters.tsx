import type { Status } from '../api/types';
import { formatCount, formatRate } from '../data/values';
import { Scroll } from '../ui/Scroll';

const KINDS = [
  ['streams', 'stream'],
  ['queries', 'query'],
  ['stages', 'stage'],
  ['functions', 'function'],
] as const;

export function Meters({ status }: { status: Status }) {
  return (
    <Scroll label="Counters since the app started">
      <table className="table">
        <thead>
          <tr>
            <th>Name</th>
            <th>Kind</th>
            {['Rate', 'Received', 'Passed on', 'Errors'].map((title) => (
              <th key={title} className="number">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {KINDS.flatMap(([list, kind]) =>
            status[list].map(({ name, rate, count, emitted, errors }) => (
              <tr key={`${kind} ${name}`}>
                <td className="code">{name}</td>
                <td className="muted">{kind}</td>
                <td className="number">{formatRate(rate)}</td>
                <td className="number">{formatCount(count)}</td>
                <td className="number">{emitted === undefined ? '' : formatCount(emitted)}</td>
                <td className={errors > 0 ? 'number tone-bad' : 'number muted'}>{formatCount(errors)}</td>
              </tr>
            )),
          )}
        </tbody>
      </table>
    </Scroll>
  );
}
