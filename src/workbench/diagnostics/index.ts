import { SETTINGS_FILE } from '../../catalog/settings.js';
import { checkApp } from '../../engine/compile.js';
import { compilePipeline } from '../../pipeline/compile.js';
import { silentLogger } from '../../testing/site.js';
import type { Draft, Language, Problem } from '../api.js';
import { isApp, languageOfDraft } from '../languages.js';
import type { Bench } from '../worker/bench.js';
import { problemOf, problemsIn, START } from './problems.js';

/** In milliseconds. */
const TRIAL_LIMIT = 1000;

/** What `millrace check` would say of the text. */
export async function diagnose(draft: Draft, bench: Bench): Promise<Problem[]> {
  const language = languageOfDraft(draft);
  if (language === 'function' || draft.path === SETTINGS_FILE)
    return (await import('./function-file.js')).diagnoseProjectFile(draft, bench);
  if (language === 'data' || language === 'text') return [];
  return withLoadFailure(await check(draft, language, bench).catch((error) => problemsIn(error, draft)), bench);
}

/** While the project's functions do not load, that is the one thing to say of unknown names. */
export function withLoadFailure(problems: readonly Problem[], { failure }: Bench): Problem[] {
  if (!failure) return [...problems];
  const cause = problemOf({
    code: 'functions',
    message: `The project's functions do not load: ${failure.message}`,
    span: START,
  });
  return [cause, ...problems.filter(({ code }) => code !== 'unknown-function')];
}

async function check(draft: Draft, language: Language, bench: Bench): Promise<Problem[]> {
  const { path: file, text, variables = {} } = draft;
  const options = { catalog: bench.catalog, file, logger: silentLogger };
  if (isApp(language)) {
    await checkApp(text, { ...options, variables });
    return [];
  }
  if (language === 'sql') {
    await (await import('../sql.js')).checkScript({ name: file, text }, bench);
    return [];
  }
  const { source, reading, flow } = await compilePipeline(text, { ...options, params: variables });
  const warnings: Problem[] = [];
  const tryAll = (): void => {
    for (const each of reading.trial())
      warnings.push(problemOf(source.text === text ? each : { ...each, span: START }, 'warning'));
  };
  if (bench.finishes(tryAll, TRIAL_LIMIT)) flow.release();
  else {
    const message = 'A function that this calls did not return on an empty record. Is there an endless loop?';
    warnings.push(problemOf({ code: 'endless', message, span: START }, 'warning'));
  }
  return warnings;
}
