import { useMutation, useQuery } from '@tanstack/react-query';
import { isRefusal, send } from '../api/http';
import { DEPLOYED, refresh } from '../api/queries';
import { server } from '../api/routes';
import type { ChangeOptions, StateChange } from '../api/types';
import { Badge } from '../ui/Badge';
import { FormDialog } from '../ui/Dialog';
import { Difference } from '../ui/Difference';
import { Loaded } from '../ui/states';
import { toast } from '../ui/toasts';

export interface Versioned {
  readonly of: 'apps' | 'bundles';
  readonly name: string;
  readonly current: number;
}

type RollbackProps = Versioned & { readonly version: number; readonly onClose: () => void };

const TONES = {
  kept: 'good',
  rebuilt: 'good',
  migrated: 'good',
  new: undefined,
  dropped: 'warning',
  refused: 'bad',
} as const;

/** Shows what a rollback would do to the text and to the state, before it is made. */
export function RollbackDialog({ of, name, current, version, onClose }: RollbackProps) {
  const roll = (options: ChangeOptions) =>
    server(`POST /api/${of}/:name/rollback`, { name, query: { ...options, version } });

  async function foresee(): Promise<readonly StateChange[]> {
    try {
      const change = await roll({ dryRun: true });
      if ('changes' in change) return change.changes;
      return change.apps.flatMap((app) => app.changes.map((one) => ({ ...one, id: `${app.name}: ${one.id}` })));
    } catch (error) {
      if (isRefusal(error, 'refused') && error.reply.changes) return error.reply.changes;
      throw error;
    }
  }

  const outlook = useQuery({ queryKey: ['rollback', of, name, version], queryFn: foresee, gcTime: 0 });
  const refused = outlook.data?.filter(({ outcome }) => outcome === 'refused').map(({ id }) => id) ?? [];
  const rollback = useMutation({
    mutationFn: () => roll({ discardState: refused }),
    onSuccess() {
      toast('good', `${name} is back at the contents of version ${version}.`);
      refresh(DEPLOYED);
      onClose();
    },
  });
  return (
    <FormDialog
      wide={of === 'apps'}
      title={`Roll ${name} back to version ${version}?`}
      description="That makes a new version with the old contents. No event is lost."
      action={refused.length > 0 ? 'Discard the refused state and roll back' : 'Roll back'}
      danger={refused.length > 0}
      disabled={!outlook.isSuccess}
      progress={rollback}
      onSubmit={rollback.mutate}
      onClose={onClose}
    >
      {of === 'apps' && <TextChange {...{ name, current, version }} />}
      <h3>What becomes of the state</h3>
      <Loaded query={outlook}>
        {(changes) => (
          <ul className="stack tight">
            {changes.length === 0 && <li className="muted">There is none to carry over.</li>}
            {[...changes.entries()].map(([index, { id, outcome, reason }]) => (
              <li key={index} className="row">
                <Badge tone={TONES[outcome]}>{outcome}</Badge>
                <code>{id}</code>
                <span className="muted">{reason}</span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </FormDialog>
  );
}

function useText(name: string, version: number): string | undefined {
  const queryFn = async () => (await send('GET /api/apps/:name', { name, query: { version } })).text();
  return useQuery({ queryKey: [DEPLOYED, 'text', name, version], queryFn }).data;
}

function TextChange({ name, current, version }: Pick<RollbackProps, 'name' | 'current' | 'version'>) {
  const before = useText(name, current);
  const after = useText(name, version);
  return before !== undefined && after !== undefined && <Difference {...{ before, after }} />;
}
