import './operations.css';
import { useQuery } from '@tanstack/react-query';
import { LayoutList, Package } from 'lucide-react';
import { appsQuery, DEPLOYED } from '../api/queries';
import { server } from '../api/routes';
import { linkTo } from '../shell/location';
import { Loaded } from '../ui/states';
import { AppPage } from './AppPage';
import { BundlePage } from './BundlePage';
import { Overview } from './Overview';
import { STATE_TONES } from './StateBadge';

const BUNDLES_POLL_MS = 3000;
/** No app's name has a slash. */
const bundleSubject = (name: string) => `bundles/${name}`;

export default function OperationsView({ subject }: { subject: string }) {
  const apps = useQuery(appsQuery);
  const bundles =
    useQuery({
      queryKey: [DEPLOYED, 'bundles'],
      queryFn: () => server('GET /api/bundles'),
      refetchInterval: BUNDLES_POLL_MS,
    }).data ?? [];
  const app = apps.data?.find(({ name }) => name === subject);
  const bundle = bundles.find(({ name }) => bundleSubject(name) === subject);
  return (
    <div className="panes">
      <nav className="sidebar" aria-label="Deployed">
        <div className="bar">
          <strong>This server</strong>
        </div>
        <div className="scroll">
          <a className="item" href={linkTo('operations')} aria-current={!app && !bundle}>
            <LayoutList />
            Overview
          </a>
          {Boolean(apps.data?.length) && <h2 className="eyebrow">Apps</h2>}
          {apps.data?.map(({ name, version, status }) => (
            <a key={name} className="item" href={linkTo('operations', name)} aria-current={name === subject}>
              <span className={`dot tone-${STATE_TONES[status.state]}`} role="img" aria-label={status.state} />
              <span className="clip">{name}</span>
              <span className="push muted small">v{version}</span>
            </a>
          ))}
          {bundles.length > 0 && <h2 className="eyebrow">Bundles</h2>}
          {bundles.map(({ name, version }) => (
            <a
              key={name}
              className="item"
              href={linkTo('operations', bundleSubject(name))}
              aria-current={name === bundle?.name}
            >
              <Package />
              <span className="clip">{name}</span>
              <span className="push muted small">v{version}</span>
            </a>
          ))}
        </div>
      </nav>
      <div className="pane">
        {app && <AppPage key={app.name} app={app} />}
        {bundle && <BundlePage key={bundle.name} bundle={bundle} />}
        {!app && !bundle && <Loaded query={apps}>{(list) => <Overview apps={list} />}</Loaded>}
      </div>
    </div>
  );
}
