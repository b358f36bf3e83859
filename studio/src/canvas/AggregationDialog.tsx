import { useMutation, useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { catalogQuery } from '../api/queries';
import { workbench } from '../api/routes';
import type { AggregationRequest, Field } from '../api/types';
import { FormDialog } from '../ui/Dialog';
import { Checkboxes, Select, TextField } from '../ui/Field';
import { Loaded } from '../ui/states';
import { AggregateList } from './AggregateList';
import { accept, type CanvasDialogProps } from './edits';

const USUAL_WINDOWS = ['length(10)', 'lengthBatch(10)', 'time(1 min)', 'timeBatch(1 min)', 'session(30 sec)'];

interface AggregationProps extends CanvasDialogProps {
  readonly isPipeline: boolean;
  readonly selected: string | undefined;
}

export function AggregationDialog({ draft, diagram, isPipeline, selected, onClose }: AggregationProps) {
  const catalog = useQuery(catalogQuery);
  const windowsId = useId();
  const sources = diagram.nodes.filter(({ kind, stage }) =>
    isPipeline ? stage && kind !== 'destination' : kind === 'stream',
  );
  const start = sources.find(({ id }) => id === selected) ?? sources.at(isPipeline ? -1 : 0);
  const [form, setForm] = useState({
    from: start?.label ?? '',
    aggregate: '',
    input: '',
    output: '',
    parameter: '',
    window: '',
    into: '',
    group: '',
  });
  const [groupBy, setGroupBy] = useState<string[]>([]);
  const [more, setMore] = useState<Readonly<Record<string, string>>>({});
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    onChange: (value: string) => setForm({ ...form, [key]: value }),
  });

  const fields = sources.find(({ label }) => label === form.from)?.fields ?? [];
  const names = fields.map(({ name }) => name);
  const usualOutput = form.aggregate.replace(/.*:/, '') || 'result';
  const chosen = catalog.data?.functions.find(({ name, kind }) => name === form.aggregate && kind === 'aggregate');
  const further = chosen?.parameters.slice(1).filter(({ optional, variadic }) => !optional && !variadic) ?? [];
  const ownWindows = catalog.data?.functions.filter(({ kind, isOwn }) => kind === 'window' && isOwn) ?? [];

  const add = useMutation({
    async mutationFn() {
      const request: AggregationRequest = {
        ...draft,
        from: form.from,
        aggregate: form.aggregate,
        inputs: [form.input, ...further.map(({ name }) => more[name] ?? '')].filter(Boolean),
        output: form.output || usualOutput,
        parameter: form.parameter || undefined,
        window: form.window || undefined,
        groupBy:
          fields.length > 0
            ? groupBy.filter((name) => names.includes(name))
            : form.group.split(/[\s,]+/).filter(Boolean),
        into: form.into || undefined,
      };
      return accept(draft, await workbench('POST /api/studio/aggregation', request));
    },
    onSuccess: (added) => onClose(added),
  });

  return (
    <FormDialog
      key={catalog.status}
      wide
      title="Add an aggregation"
      description="It is written into the text, where you can go on editing it."
      action="Add"
      disabled={!form.aggregate}
      progress={add}
      onSubmit={add.mutate}
      onClose={() => onClose()}
    >
      <div className="aggregation">
        <Loaded query={catalog}>
          {({ functions }) => <AggregateList functions={functions} {...bind('aggregate')} />}
        </Loaded>
        <div className="stack">
          <div className="fields">
            <Select label="From" options={sources.map(({ label }) => label)} {...bind('from')} />
            <TextField label="Into" placeholder="A new name" {...bind('into')} />
            <FieldChoice label="Input field" fields={fields} required={further.length > 0} {...bind('input')} />
            {further.map(({ name }) => (
              <FieldChoice
                key={name}
                required
                label={`Field for ${name}`}
                fields={fields}
                value={more[name] ?? ''}
                onChange={(field) => setMore({ ...more, [name]: field })}
              />
            ))}
            <TextField label="Output field" placeholder={usualOutput} {...bind('output')} />
          </div>
          <TextField
            label="Window"
            list={windowsId}
            placeholder="All events so far"
            hint="Such as length(10) or timeBatch(1 min)."
            {...bind('window')}
          />
          <datalist id={windowsId}>
            {[...new Set([...ownWindows.map(({ name }) => `${name}()`), ...USUAL_WINDOWS])].map((window) => (
              <option key={window} value={window} />
            ))}
          </datalist>
          {fields.length > 0 ? (
            <Checkboxes label="Group by" options={names} value={groupBy} onChange={setGroupBy} />
          ) : (
            <TextField label="Group by" placeholder="/country, /city" {...bind('group')} />
          )}
          <TextField
            label="Parameter"
            hint={`The aggregate reads it as ctx.parameter.${isPipeline ? '' : ' It is saved as an alias in millrace.yaml.'}`}
            {...bind('parameter')}
          />
        </div>
      </div>
    </FormDialog>
  );
}

interface FieldChoiceProps {
  readonly label: string;
  readonly fields: readonly Field[];
  readonly required: boolean;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

/** A pipeline's fields are not always known, and then one is typed. */
function FieldChoice({ fields, ...rest }: FieldChoiceProps) {
  if (fields.length === 0) return <TextField placeholder="/price" {...rest} />;
  const options = fields.map(({ name, type }) => ({ value: name, label: `${name} (${type})` }));
  return <Select options={[{ value: '', label: 'None' }, ...options]} {...rest} />;
}
