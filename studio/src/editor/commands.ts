// What the rest of Studio does to an editor.
import { isolateHistory } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import type { Problem, Span } from '../api/types';

/** Replaces only the part that differs, as one step to undo, so that the cursor stays where it can. */
export function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: isolateHistory.of('full'),
  });
}

function rangeOf({ state }: EditorView, { start, end }: Span) {
  return { from: Math.min(start, state.doc.length), to: Math.min(end, state.doc.length) };
}

export function markProblems(view: EditorView, problems: readonly Problem[]): void {
  const diagnostics = problems.map(({ span, severity, message, hint }) => ({
    ...rangeOf(view, span),
    severity,
    message: hint ? `${message}\n${hint}` : message,
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** Puts the cursor at the start of a span, and scrolls to it. */
export function reveal(view: EditorView, span: Span): void {
  view.dispatch({ selection: { anchor: rangeOf(view, span).from }, scrollIntoView: true });
}

/** The selected text, or all of it if none is. */
export function chosenText({ state }: EditorView): string {
  const { from, to, empty } = state.selection.main;
  return empty ? state.doc.toString() : state.sliceDoc(from, to);
}
