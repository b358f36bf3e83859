import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, CircleCheck, RotateCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useNeed } from '../api/access';
import { DEPLOYED, refresh } from '../api/queries';
import { server } from '../api/routes';
import { counted, formatTime } from '../data/values';
import { Button, IconButton } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Scroll } from '../ui/Scroll';
import { Empty, Loaded } from '../ui/states';
import { toast, toastFailure } from '../ui/toasts';

const PAGE = 100;

interface Action {
  readonly verb: 'resend' | 'discard';
  /** Without them, all. */
  readonly ids?: readonly number[];
}

/** `count` comes from the app's status, and a change in it fetches the records again. */
export function ErrorRecords({ name, count }: { name: string; count: number }) {
  /** For each page before this one, the id of its last record. */
  const [cursors, setCursors] = useState<readonly number[]>([]);
  const need = useNeed('deploy');
  const [isDiscarding, setDiscarding] = useState(false);
  const query = useQuery({
    queryKey: [DEPLOYED, 'errors', name, count, cursors],
    queryFn: () => server('GET /api/apps/:name/errors', { name, query: { after: cursors.at(-1), limit: PAGE } }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const action = useMutation({
    mutationFn: ({ verb, ids }: Action) => server(`POST /api/apps/:name/errors/${verb}`, { name, body: { ids } }),
    onSuccess(done, { verb, ids }) {
      toast('good', `${counted(done.count, 'record')} ${verb === 'resend' ? 'sent again' : 'discarded'}.`);
      if (!ids) setCursors([]);
      return refresh(DEPLOYED);
    },
    onError: toastFailure,
    onSettled: () => setDiscarding(false),
  });
  const act = (request: Action) => () => action.isPending || action.mutate(request);

  return (
    <Loaded query={query}>
      {({ records, total }) =>
        total === 0 ? (
          <Empty icon={CircleCheck} title="No error records">
            An event that fails is kept here. Fix the cause, deploy, and send it again.
          </Empty>
        ) : (
          <>
            <div className="bar">
              <Button icon={RotateCw} onClick={act({ verb: 'resend' })} {...need}>
                Resend all
              </Button>
              <Button look="quiet" icon={Trash2} onClick={() => setDiscarding(true)} {...need}>
                Discard all
              </Button>
              <span className="push muted">{counted(total, 'record')}, oldest first</span>
              <IconButton
                icon={ChevronLeft}
                label="Older"
                disabled={cursors.length === 0}
                onClick={() => setCursors(cursors.slice(0, -1))}
              />
              <IconButton
                icon={ChevronRight}
                label="Newer"
                disabled={records.length < PAGE}
                onClick={() => setCursors([...cursors, records.at(-1)?.id ?? 0])}
              />
            </div>
            <Scroll label="Error records">
              <table className="table error-records">
                <thead>
                  <tr>
                    <th>Time (UTC)</th>
                    <th>Error</th>
                    <th>Event</th>
                    <th>
                      <span className="for-readers">Actions</span>
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {records.map(({ id, time, message, input, place, obstacle, ...where }) => (
                    <tr key={id}>
                      <td className="muted">{formatTime(time).slice(0, 19)}</td>
                      <td>
                        {message}
                        <p className="muted small">
                          {[where.stream, where.query, where.stage, where.function, place && `line ${place.line}`]
                            .filter(Boolean)
                            .join(' · ')}
                        </p>
                        {obstacle && <p className="muted small">It cannot be sent again: {obstacle}</p>}
                      </td>
                      <td className="code">{input}</td>
                      <td className="number">
                        <IconButton
                          icon={RotateCw}
                          label={`Resend record ${id}`}
                          disabled={obstacle !== undefined}
                          onClick={act({ verb: 'resend', ids: [id] })}
                          {...need}
                        />
                        <IconButton
                          icon={Trash2}
                          label={`Discard record ${id}`}
                          onClick={act({ verb: 'discard', ids: [id] })}
                          {...need}
                        />
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </Scroll>
            {isDiscarding && (
              <FormDialog
                danger
                title={`Discard ${counted(total, 'error record')}?`}
                description="Their events cannot be sent again afterwards."
                action="Discard"
                onSubmit={act({ verb: 'discard' })}
                onClose={() => setDiscarding(false)}
              />
            )}
          </>
        )
      }
    </Loaded>
  );
}
