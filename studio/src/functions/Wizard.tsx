import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { workbench } from '../api/routes';
import { goTo } from '../shell/location';
import { Cards } from '../ui/Cards';
import { FormDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { Loaded } from '../ui/states';
import { kindTitle } from './catalog';

/** What `millrace new` asks, as a form. */
export default function Wizard({ onClose }: { onClose: () => void }) {
  const kinds = useQuery({
    queryKey: ['kinds'],
    queryFn: () => workbench('GET /api/studio/kinds'),
    staleTime: Infinity,
  });
  const [kind, setKind] = useState('scalar');
  const [name, setName] = useState('');
  const [signature, setSignature] = useState('');
  const [description, setDescription] = useState('');
  const usual = kinds.data?.find((one) => one.kind === kind)?.signature;
  const creation = useMutation({
    mutationFn: () =>
      workbench('POST /api/studio/new', {
        kind,
        name: name.trim(),
        signature: usual && (signature || usual),
        description: description || undefined,
      }),
    onSuccess({ file }) {
      onClose();
      goTo('develop', file);
    },
  });
  return (
    <FormDialog
      wide
      title="New function"
      description="You get typed code with an example, which runs as it is."
      action="Create"
      progress={creation}
      onSubmit={creation.mutate}
      onClose={onClose}
    >
      <div className="fields">
        <TextField
          required
          label="Name"
          placeholder="stats:spread"
          hint="A namespace, before a colon, names its file."
          value={name}
          onChange={setName}
        />
        <TextField
          label="Signature"
          disabled={kinds.isSuccess && !usual}
          placeholder={usual ?? 'This kind takes none'}
          hint="Types, with names if you like: price:double,size:long->double"
          value={usual ? signature : ''}
          onChange={setSignature}
        />
      </div>
      <TextField
        label="Description"
        className=""
        placeholder="Shown in the catalog, and in completion"
        value={description}
        onChange={setDescription}
      />
      <Loaded query={kinds}>
        {(list) => (
          <Cards
            label="Kind"
            options={list.map((one) => ({ value: one.kind, title: kindTitle(one.kind), summary: one.summary }))}
            value={kind}
            onChange={setKind}
          />
        )}
      </Loaded>
    </FormDialog>
  );
}
