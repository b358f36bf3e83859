import { planApp } from '../languages/siddhiql/index.js';
import type { AppPlan } from '../plan/app.js';
import { overlongChain } from '../plan/chains.js';
import { CompileError } from '../plan/compile-error.js';
import type { Source } from '../plan/diagnostic.js';
import { rewriteApp } from '../plan/rewrite.js';
import { describeValue } from '../sdk/index.js';
import type { CompileOptions } from './api.js';
import { catalogFor } from './catalog.js';

/** `caller` names the method in a complaint. */
export function sourceOf(text: string, options: CompileOptions, caller: string): Source {
  if (typeof text !== 'string') throw new TypeError(`${caller} takes the text of an app, not ${describeValue(text)}`);
  return { name: options.file ?? 'app', text };
}

export async function planOf(source: Source, options: CompileOptions): Promise<AppPlan> {
  const plan = await planIn(source, options);
  const complaint = overlongChain(plan);
  if (complaint) throw new CompileError(source, [complaint]);
  return rewriteApp(plan);
}

export function languageOf({ name, text }: Source): 'siddhiql' | 'streamsql' {
  const startsWithCreate = /^\s*(?:--[^\n]*\n\s*)*create\s/i.test(text);
  return /\.ssql$/i.test(name) || (startsWithCreate && !/\.siddhi$/i.test(name)) ? 'streamsql' : 'siddhiql';
}

async function planIn(source: Source, options: CompileOptions): Promise<AppPlan> {
  const { language = languageOf(source), variables, replace } = options;
  const catalog = catalogFor(options);
  if (language === 'siddhiql') return planApp(source, { catalog, variables, replace });
  if (language === 'streamsql') return (await import('../languages/streamsql/index.js')).planStreamSql(source, catalog);
  throw new TypeError(`"language" is 'siddhiql' or 'streamsql', not ${describeValue(language)}`);
}
