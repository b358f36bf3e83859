import { Refusal } from '../../plan/problems.js';
import type { Completions, Cursor, Hover } from '../api.js';
import { languageOfDraft } from '../languages.js';
import type { Bench } from '../worker/bench.js';
import { completePipeline } from './pipeline.js';
import { completeQuery } from './query.js';

export async function complete(given: Cursor, bench: Bench): Promise<Completions> {
  const cursor = { ...given, offset: Math.min(given.offset, given.text.length) };
  const language = languageOfDraft(cursor);
  const nothing = { span: { start: cursor.offset, end: cursor.offset }, items: [] };
  if (language === 'function' || language === 'data' || language === 'text') return nothing;
  try {
    return await (language === 'pipeline' ? completePipeline(cursor, bench) : completeQuery(cursor, language, bench));
  } catch (error) {
    // The text is past a limit, which the diagnostics report.
    if (error instanceof Refusal) return nothing;
    throw error;
  }
}

/** Says of a word what completion would say of it there. */
export async function hover(cursor: Cursor, bench: Bench): Promise<Hover | null> {
  const { text, offset } = cursor;
  const [rest = ''] = /^[\p{L}\d_]*(:[\p{L}_][\p{L}\d_]*)?/u.exec(text.slice(offset, offset + 200)) ?? [];
  const { span, items } = await complete({ ...cursor, offset: offset + rest.length }, bench);
  const word = text.slice(span.start, span.end);
  const isCall = /^\s*\(/.test(text.slice(span.end, span.end + 20));
  const named = items.filter(({ label }) => label === word || (isCall && label.toLowerCase() === word.toLowerCase()));
  const item = named.find(({ kind }) => (kind === 'function' || kind === 'window') === isCall) ?? named[0];
  if (!item || !(item.detail || item.description)) return null;
  const { kind, label, detail, description = '' } = item;
  const code =
    kind === 'function' || kind === 'window'
      ? `${detail}`
      : [label, detail].filter(Boolean).join(detail?.startsWith('(') ? ' ' : ': ');
  return { span, code, description };
}
