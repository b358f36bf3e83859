import { historyField } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import { EditorView, placeholder as placeholderText } from '@codemirror/view';
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useMay } from '../api/access';
import type { Draft, Language } from '../api/types';
import { assistance } from './assistance';
import { markProblems, replaceText } from './commands';
import { highlighting } from './highlighting';
import type { Findings } from './problems';
import { setup } from './setup';

const KEPT_FIELDS = { history: historyField };
/** The cursor and the history of each text, for when one comes back to it. */
const leftBehind = new Map<string, unknown>();

interface EditorProps {
  readonly label: string;
  readonly draft: Draft;
  readonly language: Language;
  readonly findings?: Findings | undefined;
  readonly placeholder?: string;
  readonly isReadOnly?: boolean;
  readonly viewRef: RefObject<EditorView | null>;
  readonly onChange: (text: string) => void;
}

export function Editor(props: EditorProps) {
  const { label, draft, language, findings, placeholder = '', isReadOnly = false, viewRef, onChange } = props;
  const isAssisted = useMay('deploy') && language !== 'data' && language !== 'text';
  const host = useRef<HTMLDivElement>(null);
  const { path, text } = draft;
  const changed = useEffectEvent(onChange);
  const latest = useEffectEvent(() => draft);

  useLayoutEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror adopts its styles. In the document it would write a <style>, which the policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const extensions = [
      setup,
      highlighting(language, path),
      isAssisted ? assistance((typed) => ({ ...latest(), text: typed })) : [],
      EditorState.readOnly.of(isReadOnly),
      placeholderText(placeholder),
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
    ];
    const state = leftBehind.has(path)
      ? EditorState.fromJSON(leftBehind.get(path), { extensions }, KEPT_FIELDS)
      : EditorState.create({ doc: latest().text, extensions });
    const view = new EditorView({
      state,
      root,
      parent: root,
      scrollTo: EditorView.scrollIntoView(state.selection.main),
    });
    viewRef.current = view;
    view.focus();
    return () => {
      leftBehind.set(path, view.state.toJSON(KEPT_FIELDS));
      view.destroy();
    };
  }, [path, language, label, placeholder, isAssisted, isReadOnly, viewRef]);

  useLayoutEffect(() => {
    if (viewRef.current) replaceText(viewRef.current, text);
  }, [text, viewRef]);

  useEffect(() => {
    if (viewRef.current && findings?.text === text) markProblems(viewRef.current, findings.problems);
  }, [findings, text, viewRef]);

  return <div ref={host} className="pane" />;
}
