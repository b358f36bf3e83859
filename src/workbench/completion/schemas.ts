// The streams and tables of a text that is still being typed.
import type { Catalog } from '../../catalog/catalog.js';
import { planOf } from '../../engine/planning.js';
import type { AppPlan } from '../../plan/app.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Draft, Field } from '../api.js';
import { type QueryLanguage, type Statement, withPlaceholders } from '../statements.js';
import type { Bench } from '../worker/bench.js';

export interface Schema {
  readonly name: string;
  readonly kind: 'stream' | 'table';
  readonly fields: readonly Field[];
}

const MOST_ATTEMPTS = 6;

export async function schemasOf(
  draft: Draft,
  language: QueryLanguage,
  { all, current }: { readonly all: readonly Statement[]; readonly current: Statement },
  bench: Bench,
): Promise<Schema[]> {
  if (language === 'sql') {
    const earlier = all.filter(({ span }) => span.end <= current.span.start);
    const texts = earlier.map(({ span }) => draft.text.slice(span.start, span.end));
    const paths = current.tokens.filter((_, at) => /^(from|join)$/i.test(current.tokens[at - 1]?.text ?? ''));
    const quoted = paths.filter(({ kind }) => kind === 'string').map(({ text }) => text);
    const tables = await (await import('../sql.js')).tablesAfter(texts, quoted, bench);
    return [...tables].map(([name, fields]) => ({ name, kind: 'table', fields }));
  }
  const plan = await planWhatFits(draft, all, current, bench.catalog);
  const listed = (kind: Schema['kind'], ...maps: ReadonlyMap<string, Omit<Schema, 'kind'>>[]): Schema[] =>
    maps
      .flatMap((map) => [...map.values()])
      .map(({ name, fields }) => ({ name: name.replace(/@\d+$/, ''), kind, fields }));
  return plan
    ? [...listed('stream', plan.streams, plan.windows), ...listed('table', plan.tables, plan.aggregations)]
    : [];
}

/** Blanks out the statements that have errors until the rest can be planned. Offsets stay as they are. */
async function planWhatFits(
  draft: Draft,
  all: readonly Statement[],
  current: Statement,
  catalog: Catalog,
): Promise<AppPlan | undefined> {
  const options = {
    catalog,
    variables: withPlaceholders(draft),
    replace: { sources: true, sinks: true, stores: true },
  } as const;
  let { text } = draft;
  const left = new Set(all);
  for (let attempt = 0; attempt < MOST_ATTEMPTS && left.size > 0; attempt++) {
    try {
      return await planOf({ name: draft.path, text }, options);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      // What is half typed is often blamed on the statement after it, so it goes first and alone.
      const blamed = error.diagnostics.map(({ span }) => [...left].findLast((each) => each.span.start <= span.start));
      const faulty = blamed.includes(current) || (left.has(current) && !current.isEnded) ? [current] : blamed;
      for (const statement of faulty.filter((each) => each !== undefined)) {
        const { start, end } = statement.span;
        text = text.slice(0, start) + ' '.repeat(end - start) + text.slice(end);
        left.delete(statement);
      }
    }
  }
  return undefined;
}
