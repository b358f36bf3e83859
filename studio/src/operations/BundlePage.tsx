import type { BundleInfo } from '../api/types';
import { formatAgo, formatBytes } from '../data/values';
import { kindTitle } from '../functions/catalog';
import { Description } from '../functions/Description';
import { Scroll } from '../ui/Scroll';
import { Versions } from './Versions';

export function BundlePage({
  bundle: { name, version, deployedAt, bytes, source, functions },
}: {
  bundle: BundleInfo;
}) {
  return (
    <Scroll label={name}>
      <div className="page stack">
        <header>
          <h1>{name}</h1>
          <p className="muted">
            A bundle of {formatBytes(bytes)} · version {version},{' '}
            {source === 'plugins' ? 'found in plugins/' : 'deployed'} {formatAgo(deployedAt)}
          </p>
        </header>
        <section className="stack tight">
          <h2>Functions</h2>
          <div className="card">
            <table className="table bundled">
              <thead>
                <tr>
                  <th>Signature</th>
                  <th>Kind</th>
                  <th>Description</th>
                </tr>
              </thead>
              <tbody>
                {functions.map(({ signature, kind, description }) => (
                  <tr key={`${kind} ${signature}`}>
                    <td className="code">{signature}</td>
                    <td className="muted">{kindTitle(kind)}</td>
                    <td>
                      <Description text={description} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </section>
        <section className="stack tight">
          <h2>Versions</h2>
          <div className="card">
            <Versions of="bundles" name={name} current={version} />
          </div>
        </section>
      </div>
    </Scroll>
  );
}
