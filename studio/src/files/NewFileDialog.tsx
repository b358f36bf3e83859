import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { isRefusal } from '../api/http';
import { workbench } from '../api/routes';
import { goTo } from '../shell/location';
import { Cards } from '../ui/Cards';
import { FormDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { LANGUAGES } from './languages';

const EXTENSIONS = { siddhiql: '.siddhi', streamsql: '.ssql', pipeline: '.yaml', sql: '.sql' };

const STARTERS = {
  siddhiql: {
    summary: 'Windows, joins and patterns over streams.',
    text: 'define stream Trades (symbol string, price double);\n\nfrom Trades[price > 100]\nselect symbol, price\ninsert into Large;\n',
  },
  pipeline: { summary: 'Stages that reshape records. Build it on the canvas.', text: 'stages:\n' },
  streamsql: {
    summary: 'Streaming queries in StreamBase’s dialect.',
    text: 'CREATE INPUT STREAM Trades (symbol string, price double);\nCREATE OUTPUT STREAM Large;\n\nSELECT symbol, price FROM Trades WHERE price > 100 INTO Large;\n',
  },
  sql: { summary: 'Batch queries over files and tables.', text: "SELECT 'hello' AS greeting;\n" },
};

type Kind = keyof typeof STARTERS;

const KINDS = (Object.keys(STARTERS) as Kind[]).map((kind) => ({
  value: kind,
  title: LANGUAGES[kind].title,
  summary: STARTERS[kind].summary,
}));

async function createFile(path: string, text: string): Promise<void> {
  try {
    await workbench('PUT /api/studio/file', { path, text, version: null });
  } catch (error) {
    throw isRefusal(error, 'conflict') ? new Error(`There is a file ${path} already.`) : error;
  }
}

export default function NewFileDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState('');
  const [kind, setKind] = useState<Kind>('siddhiql');
  const path = /\.\w+$/.test(name.trim()) ? name.trim() : name.trim() + EXTENSIONS[kind];
  const creation = useMutation({
    mutationFn: () => createFile(path, path.endsWith(EXTENSIONS[kind]) ? STARTERS[kind].text : ''),
    onSuccess() {
      onClose();
      goTo('develop', path);
    },
  });
  const hint = name.trim() ? `Creates ${path}` : 'With an extension of its own, such as .csv, the file starts empty.';
  return (
    <FormDialog title="New file" action="Create" progress={creation} onSubmit={creation.mutate} onClose={onClose}>
      <TextField label="Name" required value={name} onChange={setName} placeholder="alerts" hint={hint} />
      <Cards label="Kind" options={KINDS} value={kind} onChange={setKind} />
    </FormDialog>
  );
}
