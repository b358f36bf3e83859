// Completion and hover, from the server.
import {
  autocompletion,
  type CompletionContext,
  closeCompletion,
  type Completion as Option,
  selectedCompletion,
  snippet,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { type EditorView, hoverTooltip, keymap } from '@codemirror/view';
import { workbench } from '../api/routes';
import type { Completion, Draft } from '../api/types';

const HIGHEST_BOOST = 99;

function explanation(code: string | undefined, description: string | undefined): HTMLElement {
  const box = Object.assign(document.createElement('div'), { className: 'cm-explanation' });
  if (code) box.append(Object.assign(document.createElement('code'), { textContent: code }));
  if (description) box.append(Object.assign(document.createElement('p'), { textContent: description }));
  return box;
}

function optionOf(item: Completion, rank: number): Option {
  return {
    label: item.label,
    type: item.kind,
    detail: item.detail?.startsWith(item.label) ? item.detail.slice(item.label.length) : item.detail,
    boost: Math.max(HIGHEST_BOOST - rank, -HIGHEST_BOOST),
    info: item.description ? () => explanation(item.detail, item.description) : undefined,
    apply: item.snippet ? snippet(item.snippet) : undefined,
  };
}

/** After a word that is whole already, Enter means a new line. */
function closeIfTypedOut(view: EditorView): boolean {
  const label = selectedCompletion(view.state)?.label;
  const { head } = view.state.selection.main;
  const typed = label && view.state.sliceDoc(Math.max(0, head - label.length), head);
  if (label && typed?.toLowerCase() === label.toLowerCase()) closeCompletion(view);
  return false;
}

/** Help that fails is left out: the list of problems says when the server cannot be reached. */
export function assistance(draftOf: (text: string) => Draft): Extension {
  async function complete(context: CompletionContext) {
    if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_:.#@]$/u)) return null;
    const cursor = { ...draftOf(context.state.doc.toString()), offset: context.pos };
    const found = await workbench('POST /api/studio/completions', cursor).catch(() => null);
    if (!context.view?.hasFocus) return null;
    return found && { from: found.span.start, options: found.items.map(optionOf), validFor: /^[\p{L}\p{N}_]*$/u };
  }
  const hover = hoverTooltip(async ({ state }, offset) => {
    const cursor = { ...draftOf(state.doc.toString()), offset };
    const found = await workbench('POST /api/studio/hover', cursor).catch(() => null);
    if (!found) return null;
    const create = () => ({ dom: explanation(found.code, found.description) });
    return { pos: found.span.start, end: found.span.end, above: true, create };
  });
  return [
    Prec.highest(keymap.of([{ key: 'Enter', run: closeIfTypedOut }])),
    autocompletion({ override: [complete], icons: false }),
    hover,
  ];
}
