import { useQuery } from '@tanstack/react-query';
import { ChevronRight, TextCursorInput } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isSqlInProject } from '../api/access';
import { send } from '../api/http';
import { filesQuery, PROJECT } from '../api/queries';
import { server } from '../api/routes';
import { linesOf } from '../api/streams';
import type { Column, SqlFrame } from '../api/types';
import { IconButton } from '../ui/Button';
import { Loaded } from '../ui/states';

/** Gets a name, and for a table a query to start from. */
type Insert = (word: string, wholeQuery?: string) => void;

const asName = (name: string) => (/^[a-z_]\w*$/i.test(name) ? name : `\`${name.replaceAll('`', '``')}\``);
const asText = (path: string) => `'${path.replace(/['\\]/g, '\\$&')}'`;

async function columnsOfFile(path: string): Promise<readonly Column[]> {
  const call = {
    body: `SELECT * FROM ${asText(path)} LIMIT 0`,
    query: { project: true },
    accept: 'application/x-ndjson',
  };
  for await (const line of linesOf(await send('POST /api/sql', call))) {
    const frame: SqlFrame = JSON.parse(line);
    if ('columns' in frame) return frame.columns;
    if ('error' in frame) throw new Error(frame.error.message);
  }
  return [];
}

export function TableList({ withFiles, onInsert }: { withFiles: boolean; onInsert: Insert }) {
  const tables = useQuery({
    queryKey: [PROJECT, 'tables'],
    queryFn: async () => server('GET /api/tables', { query: { project: await isSqlInProject() } }),
  });
  const files = useQuery(filesQuery).data?.files.filter(({ language }) => withFiles && language === 'data') ?? [];
  return (
    <nav className="sidebar" aria-label="Tables">
      <div className="bar">
        <strong>Data</strong>
      </div>
      <div className="scroll">
        <h2 className="eyebrow">Tables</h2>
        <Loaded query={tables}>
          {(list) =>
            list.length === 0 ? (
              <p className="muted aside">No tables yet.</p>
            ) : (
              list.map(({ name, columns }) => (
                <Source key={name} name={name} written={asName(name)} onInsert={onInsert}>
                  <Columns {...{ columns, onInsert }} />
                </Source>
              ))
            )
          }
        </Loaded>
        {files.length > 0 && <h2 className="eyebrow">Files</h2>}
        {files.map(({ path }) => (
          <Source key={path} name={path} written={asText(path)} onInsert={onInsert}>
            <FileColumns {...{ path, onInsert }} />
          </Source>
        ))}
      </div>
    </nav>
  );
}

function Source({
  name,
  written,
  onInsert,
  children,
}: {
  name: string;
  written: string;
  onInsert: Insert;
  children: ReactNode;
}) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <div className="row source">
        <button
          type="button"
          className="item folder clip"
          aria-expanded={isOpen}
          title={name}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight />
          <span className="clip">{name}</span>
        </button>
        <IconButton
          icon={TextCursorInput}
          label={`Insert ${name}`}
          onClick={() => onInsert(written, `SELECT * FROM ${written} LIMIT 100`)}
        />
      </div>
      {isOpen && children}
    </>
  );
}

function FileColumns({ path, onInsert }: { path: string; onInsert: Insert }) {
  const query = useQuery({ queryKey: [PROJECT, 'columns', path], queryFn: () => columnsOfFile(path) });
  return <Loaded query={query}>{(columns) => <Columns {...{ columns, onInsert }} />}</Loaded>;
}

function Columns({ columns, onInsert }: { columns: readonly Column[]; onInsert: Insert }) {
  return (
    <ul className="columns">
      {columns.map(({ name, type }) => (
        <li key={name}>
          <button type="button" className="item" onClick={() => onInsert(asName(name))}>
            <code className="clip">{name}</code>
            <span className="push clip muted small">{type}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
