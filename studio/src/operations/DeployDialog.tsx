import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { isRefusal } from '../api/http';
import { DEPLOYED, refresh } from '../api/queries';
import { workbench } from '../api/routes';
import { choose, useAppName, useFileSettings } from '../develop/settings';
import { isUnsaved, saveFile, useOpenFiles } from '../files/buffers';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { toast } from '../ui/toasts';

/** Packs and deploys the project's functions, and with a `path` that app or pipeline too. */
export default function DeployDialog({ path, onClose }: { path?: string | undefined; onClose: () => void }) {
  const { variables } = useFileSettings(path ?? '');
  const [name, setName] = useState(useAppName(path ?? ''));
  const unsaved = [...useOpenFiles().values()]
    .filter((file) => isUnsaved(file) && (file.path === path || file.language === 'function'))
    .map((file) => file.path);
  const deploy = useMutation({
    async mutationFn(discardState: boolean) {
      for (const file of unsaved) {
        if (!(await saveFile(file))) throw new Error(`${file} has changed on disk. Compare the two versions first.`);
      }
      return workbench('POST /api/studio/deploy', path ? { path, name, variables, discardState } : { discardState });
    },
    onSuccess({ app, bundle }) {
      if (path) choose(path, { appName: app, panel: 'Live' });
      if (app || bundle) toast('good', app ? `${app} is deployed.` : `The functions are deployed, as ${bundle}.`);
      else toast('warning', 'The project has no functions of its own to deploy.');
      refresh(DEPLOYED);
      onClose();
    },
  });
  return (
    <FormDialog
      title={path ? `Deploy ${path}` : 'Pack and deploy functions'}
      description={
        path
          ? 'It goes to this server with the project’s functions. A version that is running hands over its state, and loses no event.'
          : 'The project’s functions go to this server as one bundle. Apps that call them change over without a restart.'
      }
      action={unsaved.length > 0 ? 'Save and deploy' : 'Deploy'}
      progress={deploy}
      onSubmit={() => deploy.mutate(false)}
      onClose={onClose}
      otherActions={
        isRefusal(deploy.error, 'refused') && (
          <Button look="danger" onClick={() => deploy.mutate(true)}>
            Discard that state and deploy
          </Button>
        )
      }
    >
      {path && <TextField required label="App name" value={name} onChange={setName} />}
      {unsaved.length > 0 && <p className="muted">This saves {unsaved.join(', ')} first.</p>}
    </FormDialog>
  );
}
