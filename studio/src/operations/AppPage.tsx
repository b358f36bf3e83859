import { useMutation } from '@tanstack/react-query';
import { Save, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useNeed } from '../api/access';
import { DEPLOYED, refresh } from '../api/queries';
import { server } from '../api/routes';
import type { AppInfo } from '../api/types';
import { counted, formatAgo, formatCount } from '../data/values';
import { LANGUAGES } from '../files/languages';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Split } from '../ui/Split';
import { Notice } from '../ui/states';
import { Tabs } from '../ui/Tabs';
import { toast, toastFailure } from '../ui/toasts';
import { ErrorRecords } from './ErrorRecords';
import { LiveDiagram } from './LiveDiagram';
import { LivePanel } from './LivePanel';
import { Meters } from './Meters';
import { StateBadge } from './StateBadge';
import { Versions } from './Versions';
import { VITALS } from './vitals';

export function AppPage({ app }: { app: AppInfo }) {
  const { name, language, version, deployedAt, status } = app;
  const [tab, setTab] = useState('');
  const need = useNeed('deploy');
  const [isRemoving, setRemoving] = useState(false);
  const checkpoint = useMutation({
    mutationFn: () => server('POST /api/apps/:name/checkpoint', { name }),
    onSuccess: () => toast('good', 'The checkpoint is on disk.'),
    onError: toastFailure,
  });
  const removal = useMutation({
    mutationFn: () => server('DELETE /api/apps/:name', { name }),
    onSuccess: () => refresh(DEPLOYED),
  });
  const errorCount = status.errorRecords > 0 && <Badge tone="bad">{formatCount(status.errorRecords)}</Badge>;
  return (
    <>
      <header className="row app-header">
        <h1>{name}</h1>
        <StateBadge state={status.state} />
        <span className="muted clip">
          {LANGUAGES[language].title} · version {version}, deployed {formatAgo(deployedAt)}
        </span>
        <Button className="push" icon={Save} busy={checkpoint.isPending} onClick={() => checkpoint.mutate()} {...need}>
          Checkpoint now
        </Button>
        <Button look="danger" icon={Trash2} onClick={() => setRemoving(true)} {...need}>
          Remove
        </Button>
      </header>
      {status.problem && <Notice tone="bad">{status.problem}</Notice>}
      {status.lastRestart && (
        <Notice tone="warning">
          {counted(status.restarts, 'restart')}, the last {formatAgo(status.lastRestart.time)}:{' '}
          {status.lastRestart.reason}
        </Notice>
      )}
      <dl className="vitals">
        {VITALS.map(({ title, explanation, show, isAlarming }) => (
          <div key={title} title={explanation}>
            <dt className="muted small">{title}</dt>
            <dd className={isAlarming?.(status) ? 'tone-bad' : ''}>{show(status)}</dd>
          </div>
        ))}
      </dl>
      <Split label="Height of the diagram" orientation="vertical" share={38}>
        <LiveDiagram app={app} />
        <Tabs
          label="Details"
          value={tab}
          onChange={setTab}
          tabs={[
            { name: 'Live', content: <LivePanel app={app} /> },
            {
              name: 'Error records',
              badge: errorCount,
              content: <ErrorRecords name={name} count={status.errorRecords} />,
            },
            { name: 'Counters', content: <Meters status={status} /> },
            { name: 'Versions', content: <Versions of="apps" name={name} current={version} /> },
          ]}
        />
      </Split>
      {isRemoving && (
        <FormDialog
          danger
          title={`Remove ${name}?`}
          description="It stops, and its state, versions and error records are deleted for good. The project’s files stay."
          action="Remove"
          progress={removal}
          onSubmit={removal.mutate}
          onClose={() => setRemoving(false)}
        />
      )}
    </>
  );
}
