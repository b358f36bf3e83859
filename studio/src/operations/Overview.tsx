import { Activity } from 'lucide-react';
import type { AppInfo } from '../api/types';
import { counted } from '../data/values';
import { LANGUAGES } from '../files/languages';
import { linkTo } from '../shell/location';
import { Empty } from '../ui/states';
import { StateBadge } from './StateBadge';
import { VITALS } from './vitals';

export function Overview({ apps }: { apps: readonly AppInfo[] }) {
  if (apps.length === 0) {
    const develop = (
      <a className="button" href={linkTo('develop')}>
        Go to Develop
      </a>
    );
    return (
      <Empty icon={Activity} title="Nothing is deployed" actions={develop}>
        Open an app or a pipeline and press Deploy, or run <code>millrace deploy</code>.
      </Empty>
    );
  }
  const running = apps.filter(({ status }) => status.state === 'running').length;
  return (
    <div className="scroll">
      <div className="page stack">
        <header>
          <h1>Overview</h1>
          <p className="muted">
            {running} of {counted(apps.length, 'app')} running.
          </p>
        </header>
        <div className="card">
          <table className="table overview">
            <thead>
              <tr>
                <th>App</th>
                <th>Status</th>
                {VITALS.map(({ title, explanation }) => (
                  <th key={title} className="number" title={explanation}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {apps.map(({ name, language, version, status }) => (
                <tr key={name}>
                  <td>
                    <a href={linkTo('operations', name)}>{name}</a>
                    <p className="muted small">
                      {LANGUAGES[language].title} · version {version}
                    </p>
                  </td>
                  <td>
                    <StateBadge state={status.state} />
                  </td>
                  {VITALS.map(({ title, show, isAlarming }) => (
                    <td key={title} className={`number ${isAlarming?.(status) ? 'tone-bad' : ''}`}>
                      {show(status)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </div>
  );
}
