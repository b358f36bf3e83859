import type { EditorView } from '@codemirror/view';
import { useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { useSqlInProject } from '../api/access';
import { filesQuery } from '../api/queries';
import { chosenText } from '../editor/commands';
import { Editor } from '../editor/Editor';
import { useFindings } from '../editor/problems';
import { Split } from '../ui/Split';
import { Loaded } from '../ui/states';
import { SqlResults } from './SqlResults';
import { TableList } from './TableList';

/** No such file exists: the name tells the server the language. */
const PATH = 'console-query.sql';

export default function SqlView() {
  return (
    <Loaded query={useQuery(filesQuery)}>{({ name }) => <Console storageKey={`millrace:console:1:${name}`} />}</Loaded>
  );
}

function Console({ storageKey }: { storageKey: string }) {
  const [text, setText] = useState(() => localStorage.getItem(storageKey) ?? '');
  const view = useRef<EditorView>(null);
  const draft = { path: PATH, text };
  const inProject = useSqlInProject();
  // The checks know the project's tables, and would find false errors in a query of the server's own.
  const findings = useFindings(draft, inProject && text.trim() !== '');

  function change(typed: string): void {
    setText(typed);
    localStorage.setItem(storageKey, typed);
  }

  function insert(word: string, wholeQuery?: string): void {
    const editor = view.current;
    editor?.dispatch(editor.state.replaceSelection(text.trim() === '' ? (wholeQuery ?? word) : word));
    editor?.focus();
  }

  return (
    <div className="panes">
      <TableList withFiles={inProject} onInsert={insert} />
      <div className="pane">
        <div className="bar">
          <h1 className="bar-title">SQL console</h1>
          <span className="muted">
            {inProject ? 'The project’s tables, files and functions' : 'The server’s tables and functions'}
          </span>
        </div>
        <Split label="Height of the query" orientation="vertical" share={34}>
          <Editor
            label="SQL"
            language="sql"
            placeholder={`SELECT * FROM ${inProject ? "'trades.csv'" : 'trades'} LIMIT 10`}
            draft={draft}
            findings={findings.data}
            viewRef={view}
            onChange={change}
          />
          <SqlResults path={PATH} sqlOf={() => (view.current ? chosenText(view.current) : text)} />
        </Split>
      </div>
    </div>
  );
}
