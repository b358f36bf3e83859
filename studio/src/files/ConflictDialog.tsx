import { useMutation } from '@tanstack/react-query';
import { workbench } from '../api/routes';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Difference } from '../ui/Difference';
import { toast } from '../ui/toasts';
import { type OpenFile, overwriteFile, revertFile } from './buffers';

type Resolution = 'mine' | 'theirs' | 'both';

async function resolve(file: OpenFile, resolution: Resolution): Promise<void> {
  if (resolution === 'mine') {
    if (await overwriteFile(file)) return;
    throw new Error('The file has changed again, so nothing was written. The differences above are the new ones.');
  }
  if (resolution === 'both') {
    const path = file.path.replace(/(\.[^./]*)?$/, `-mine-${Date.now().toString(36)}$1`);
    await workbench('PUT /api/studio/file', { path, text: file.text, version: null });
    toast('good', `Your version is in ${path}.`);
  }
  revertFile(file.path);
}

export function ConflictDialog({ file, onClose }: { file: OpenFile; onClose: () => void }) {
  const choice = useMutation({ mutationFn: (resolution: Resolution) => resolve(file, resolution), onSuccess: onClose });
  return (
    <FormDialog
      wide
      title={`${file.path} has changed on disk`}
      description="Something else saved it while you were editing. Nothing has been overwritten."
      action="Keep both"
      progress={choice}
      onSubmit={() => choice.mutate('both')}
      onClose={onClose}
      otherActions={
        <>
          <Button onClick={() => choice.mutate('theirs')}>Use the disk’s</Button>
          <Button onClick={() => choice.mutate('mine')}>Overwrite with mine</Button>
        </>
      }
    >
      <div className="row">
        <Badge tone="bad">− only on disk</Badge>
        <Badge tone="good">+ only in yours</Badge>
        <span className="push muted small">“Keep both” saves yours as a copy.</span>
      </div>
      <Difference before={file.disk?.text ?? ''} after={file.text} />
    </FormDialog>
  );
}
