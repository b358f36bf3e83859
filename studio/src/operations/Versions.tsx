import { useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useNeed } from '../api/access';
import { DEPLOYED } from '../api/queries';
import { server } from '../api/routes';
import type { Version } from '../api/types';
import { formatAgo, formatTime } from '../data/values';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Scroll } from '../ui/Scroll';
import { Loaded } from '../ui/states';
import { RollbackDialog, type Versioned } from './RollbackDialog';

export function Versions(versioned: Versioned) {
  const { of, name, current } = versioned;
  const [target, setTarget] = useState<number>();
  const need = useNeed('deploy');
  const query = useQuery({
    queryKey: [DEPLOYED, 'versions', of, name, current],
    queryFn: (): Promise<readonly Version[]> => server(`GET /api/${of}/:name/versions`, { name }),
  });
  return (
    <>
      <Loaded query={query}>
        {(versions) => (
          <Scroll label="Versions">
            <table className="table versions">
              <thead>
                <tr>
                  <th>Version</th>
                  <th>Deployed (UTC)</th>
                  <th>
                    <span className="for-readers">Actions</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {versions.map(({ version, deployedAt, rollbackOf }) => (
                  <tr key={version}>
                    <td>
                      <strong>{version}</strong>{' '}
                      {rollbackOf && <span className="muted">a rollback to {rollbackOf}</span>}
                    </td>
                    <td>
                      {formatTime(deployedAt).slice(0, 19)} <span className="muted">· {formatAgo(deployedAt)}</span>
                    </td>
                    <td className="number">
                      {version === current ? (
                        <Badge tone="good">current</Badge>
                      ) : (
                        <Button
                          icon={Undo2}
                          aria-label={`Roll back to version ${version}`}
                          onClick={() => setTarget(version)}
                          {...need}
                        >
                          Roll back
                        </Button>
                      )}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroll>
        )}
      </Loaded>
      {target && <RollbackDialog {...versioned} version={target} onClose={() => setTarget(undefined)} />}
    </>
  );
}
