import { lazy, Suspense, useEffect } from 'react';
import { useMay } from '../api/access';
import { useProjectChanges } from '../files/changes';
import { Loading, Notice } from '../ui/states';
import { Toasts } from '../ui/toasts';
import { AccessNotice } from './AccessNotice';
import { CrashGuard } from './CrashGuard';
import { closeDialog, openDialog, useSharedDialog } from './dialogs';
import { usePlace } from './location';
import { Rail } from './Rail';
import { useShortcut } from './shortcuts';
import { VIEW_ENTRIES } from './views';

const DIALOGS = {
  palette: lazy(() => import('./Palette')),
  'new-file': lazy(() => import('../files/NewFileDialog')),
  'new-function': lazy(() => import('../functions/Wizard')),
  'deploy-functions': lazy(() => import('../operations/DeployDialog')),
};

export function Shell() {
  const place = usePlace();
  const dialog = useSharedDialog();
  const failure = useProjectChanges();
  const mayRead = useMay('read');
  const { title, Page } = VIEW_ENTRIES[place.view];
  const OpenDialog = dialog && DIALOGS[dialog];

  useShortcut('k', () => openDialog('palette'));
  useEffect(() => {
    document.title = `${place.subject || title} · Millrace Studio`;
  }, [place.subject, title]);

  if (!mayRead) return <AccessNotice />;
  return (
    <div className="shell">
      <Rail place={place} />
      <main className="pane">
        <AccessNotice />
        {failure && <Notice tone="warning">{failure.message} Unsaved edits are kept in this browser.</Notice>}
        <CrashGuard key={place.view}>
          <Suspense fallback={<Loading />}>
            <Page subject={place.subject} />
          </Suspense>
          <Suspense>{OpenDialog && <OpenDialog onClose={closeDialog} />}</Suspense>
        </CrashGuard>
        <Toasts />
      </main>
    </div>
  );
}
