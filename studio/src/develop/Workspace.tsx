import type { EditorView } from '@codemirror/view';
import { useRef } from 'react';
import { useMay } from '../api/access';
import type { Language, Span } from '../api/types';
import { chosenText, reveal } from '../editor/commands';
import { Editor } from '../editor/Editor';
import { ProblemList } from '../editor/ProblemList';
import { useFindings } from '../editor/problems';
import { editFile, type OpenFile } from '../files/buffers';
import { TestPanel } from '../functions/TestPanel';
import { SqlResults } from '../sql/SqlResults';
import { Badge } from '../ui/Badge';
import { Split } from '../ui/Split';
import { type Tab, Tabs } from '../ui/Tabs';
import { AppWorkspace } from './AppWorkspace';
import { choose, useFileSettings } from './settings';

export function isApp(language: Language): boolean {
  return language === 'siddhiql' || language === 'streamsql' || language === 'pipeline';
}

/** The editor, and around it the panels that suit the file's language. */
export function Workspace({ file }: { file: OpenFile }) {
  const { path, text, language } = file;
  const { panel = '', variables } = useFileSettings(path);
  const view = useRef<EditorView>(null);
  const draft = { path, text, variables };
  const isReadOnly = !useMay('deploy');
  const isChecked = !isReadOnly && language !== 'data' && language !== 'text';
  const findings = useFindings(draft, isChecked);

  function showProblem(span: Span): void {
    if (view.current) reveal(view.current, span);
    view.current?.focus();
  }

  const editor = (
    <Editor
      label={`Text of ${path}`}
      {...{ draft, language, isReadOnly }}
      findings={findings.data}
      viewRef={view}
      onChange={(typed) => editFile(path, typed)}
    />
  );
  // All else runs the project's code.
  if (isReadOnly) return editor;
  const found = findings.data?.problems ?? [];
  const tone = found.some(({ severity }) => severity === 'error') ? 'bad' : 'warning';
  const problems: Tab = {
    name: 'Problems',
    badge: found.length > 0 && <Badge tone={tone}>{found.length}</Badge>,
    content: <ProblemList query={findings} onPick={showProblem} />,
  };
  const panels = (...tabs: Tab[]) => (
    <Tabs
      label="Panels"
      tabs={isChecked ? [...tabs, problems] : tabs}
      value={panel}
      onChange={(name) => choose(path, { panel: name })}
    />
  );

  if (isApp(language)) return <AppWorkspace {...{ draft, language, view, editor, panels }} />;
  if (language === 'sql') {
    const results = <SqlResults path={path} sqlOf={() => (view.current ? chosenText(view.current) : text)} />;
    return (
      <Split label="Height of the query" orientation="vertical" share={42}>
        {editor}
        {panels({ name: 'Results', content: results })}
      </Split>
    );
  }
  if (language !== 'function' && !/\.test\.ya?ml$/.test(path)) return editor;
  return (
    <Split label="Width of the code" orientation="horizontal" share={60}>
      {editor}
      {panels({ name: 'Tests', content: <TestPanel word={path} /> })}
    </Split>
  );
}
