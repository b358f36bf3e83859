import { useMutation } from '@tanstack/react-query';
import { Check, FileX, Rocket, Save, Variable } from 'lucide-react';
import { useState } from 'react';
import { useNeed } from '../api/access';
import { isInConflict, isUnsaved, type OpenFile, saveFile, useOpenFiles } from '../files/buffers';
import { ConflictDialog } from '../files/ConflictDialog';
import DeployDialog from '../operations/DeployDialog';
import { MODIFIER, useShortcut } from '../shell/shortcuts';
import { Button } from '../ui/Button';
import { Empty, Loading, Notice } from '../ui/states';
import { toastFailure } from '../ui/toasts';
import { FileTabs } from './FileTabs';
import { VariablesDialog } from './VariablesDialog';
import { isApp, Workspace } from './Workspace';

export function FilePage({ path, error }: { path: string; error: Error | null }) {
  const file = useOpenFiles((files) => files.get(path));
  if (file) return <OpenFilePage file={file} />;
  return (
    <>
      <FileTabs current={path} />
      {error ? (
        <Empty icon={FileX} title="This file cannot be opened">
          {error.message}
        </Empty>
      ) : (
        <Loading />
      )}
    </>
  );
}

function OpenFilePage({ file }: { file: OpenFile }) {
  const { path, language } = file;
  const [dialog, setDialog] = useState<'conflict' | 'deploy' | 'variables'>();
  const need = useNeed('deploy');
  const close = () => setDialog(undefined);
  const save = useMutation({
    mutationFn: () => saveFile(path),
    onSuccess: (isSaved) => isSaved || setDialog('conflict'),
    onError: toastFailure,
  });
  useShortcut('s', save.mutate);

  const compare = (
    <button type="button" className="link" onClick={() => setDialog('conflict')}>
      Compare
    </button>
  );
  return (
    <>
      <h1 className="for-readers">{path}</h1>
      <FileTabs current={path}>
        {isApp(language) && (
          <Button look="quiet" icon={Variable} onClick={() => setDialog('variables')} {...need}>
            Variables
          </Button>
        )}
        <Button
          look={isUnsaved(file) ? 'plain' : 'quiet'}
          className="save"
          icon={isUnsaved(file) ? Save : Check}
          title={`${MODIFIER} S`}
          busy={save.isPending}
          onClick={() => save.mutate()}
          {...need}
        >
          {isUnsaved(file) ? 'Save' : 'Saved'}
        </Button>
        {(isApp(language) || language === 'function') && (
          <Button look="primary" icon={Rocket} onClick={() => setDialog('deploy')} {...need}>
            Deploy
          </Button>
        )}
      </FileTabs>
      {!file.disk && <Notice tone="warning">This file is no longer on disk. Saving puts it back.</Notice>}
      {file.disk && isInConflict(file) && (
        <Notice tone="warning" action={compare}>
          This file has changed on disk since you began to edit it.
        </Notice>
      )}
      <Workspace file={file} />
      {dialog === 'conflict' && <ConflictDialog file={file} onClose={close} />}
      {dialog === 'variables' && <VariablesDialog path={path} onClose={close} />}
      {dialog === 'deploy' && <DeployDialog path={isApp(language) ? path : undefined} onClose={close} />}
    </>
  );
}
