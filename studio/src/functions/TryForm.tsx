import { useMutation } from '@tanstack/react-query';
import { Play, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { workbench } from '../api/routes';
import type { CatalogEntry } from '../api/types';
import { Button, IconButton } from '../ui/Button';
import { TextField } from '../ui/Field';
import { Failure } from '../ui/states';

type Arguments = readonly string[];

/** A field for each argument. An aggregate takes as many rows of them as one likes. */
export function TryForm({ entry }: { entry: CatalogEntry }) {
  const { name, signature, kind, parameters, examples } = entry;
  const blank = parameters.map(() => '');
  const [rows, setRows] = useState<readonly Arguments[]>(
    examples.find((example) => example.rows?.length)?.rows ?? [blank],
  );
  const [parameter, setParameter] = useState(entry.parameter ?? '');
  const width = Math.max(parameters.length, ...rows.map((row) => row.length));
  const columns = Array.from({ length: width }, (_, index) => parameters[index] ?? parameters.at(-1));
  const filled = (row: Arguments) => columns.map((_, index) => row[index] ?? '');
  const isNeeded = (text: string, index: number) =>
    text !== '' || !(columns[index]?.optional || columns[index]?.variadic);
  const given = (row: Arguments) => filled(row).slice(0, filled(row).findLastIndex(isNeeded) + 1);
  const call = useMutation({
    mutationFn: () =>
      workbench('POST /api/studio/try', { name, signature, rows: rows.map(given), parameter: parameter || undefined }),
  });

  return (
    <section className="stack tight">
      <h2>Try it</h2>
      <div className="card try">
        <form
          className="stack tight padded"
          onSubmit={(event) => {
            event.preventDefault();
            call.mutate();
          }}
        >
          {[...rows.entries()].map(([at, row]) => (
            <div key={at} className={kind === 'aggregate' ? 'row arguments' : 'stack tight'}>
              {[...filled(row).entries()].map(([index, text]) => (
                <TextField
                  key={index}
                  label={`${columns[index]?.name}${at > 0 ? `, row ${at + 1}` : ''}`}
                  placeholder={`${columns[index]?.type}${columns[index]?.optional ? ', optional' : ''}`}
                  value={text}
                  onChange={(typed) => setRows(rows.with(at, filled(row).with(index, typed)))}
                />
              ))}
              {kind === 'aggregate' && (
                <IconButton icon={X} label={`Remove row ${at + 1}`} onClick={() => setRows(rows.toSpliced(at, 1))} />
              )}
            </div>
          ))}
          {entry.isOwn && kind === 'aggregate' && (
            <TextField label="ctx.parameter" placeholder="optional" value={parameter} onChange={setParameter} />
          )}
          <div className="row try-actions">
            <Button type="submit" look="primary" icon={Play} busy={call.isPending}>
              Call
            </Button>
            {kind === 'aggregate' && (
              <Button look="quiet" icon={Plus} onClick={() => setRows([...rows, blank])}>
                Add row
              </Button>
            )}
            {parameters.at(-1)?.variadic && (
              <Button look="quiet" icon={Plus} onClick={() => setRows(rows.map((row) => [...filled(row), '']))}>
                Add argument
              </Button>
            )}
          </div>
        </form>
        <output className="stack tight padded" aria-label="Result">
          <span className="eyebrow">Result</span>
          {call.error && <Failure error={call.error} />}
          {call.data?.error !== undefined && <pre className="tone-bad">{call.data.error}</pre>}
          {call.data?.result !== undefined && <pre className="try-result">{call.data.result}</pre>}
          {call.data && <pre className="muted">{call.data.notes.join('\n')}</pre>}
          {call.isIdle && <span className="muted">Type null for a null. Text needs no quotes.</span>}
        </output>
      </div>
    </section>
  );
}
