import { parseSync } from 'oxc-parser';
import { hasSignature } from '../../catalog/compiled-project.js';
import { readPlainExports } from '../../catalog/plain-exports.js';
import { refusalOf } from '../../catalog/plain-typing.js';
import { readSettings, SETTINGS_FILE } from '../../catalog/settings.js';
import { parseSettings } from '../../catalog/settings-yaml.js';
import { type Place, SourceError } from '../../catalog/source-error.js';
import { isSource, plainName } from '../../catalog/sources.js';
import { lineSpan } from '../../plan/diagnostic.js';
import type { Draft, Problem, Span } from '../api.js';
import { attempt } from '../files.js';
import type { Bench } from '../worker/bench.js';
import { problemOf, START } from './problems.js';

/** For a function file or the settings. Unsaved code is only read; of saved code, why it did not load is known too. */
export async function diagnoseProjectFile(draft: Draft, bench: Bench): Promise<Problem[]> {
  const isSettings = draft.path === SETTINGS_FILE;
  const errors = isSettings ? settingsErrors(draft) : syntaxErrors(draft);
  if (errors.length > 0) return errors;
  const isSaved =
    attempt(() => bench.files.read(draft.path).text.replaceAll('\r', '')) === draft.text.replaceAll('\r', '');
  const failures = isSaved && bench.failure ? placedIn(draft, bench.failure) : [];
  return [...failures, ...(isSource(draft.path) ? await skippedExports(draft, bench) : [])];
}

function syntaxErrors({ path, text }: Draft): Problem[] {
  return parseSync(path, text, { sourceType: 'module', showSemanticErrors: true }).errors.map(
    ({ message, labels, helpMessage }) => {
      const { start, end } = labels.at(-1) ?? START;
      return problemOf({ code: 'syntax', message, span: { start, end }, hint: helpMessage ?? undefined });
    },
  );
}

function settingsErrors(draft: Draft): Problem[] {
  try {
    parseSettings(draft.path, draft.text);
    return [];
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return placedIn(draft, error);
  }
}

function placedIn(draft: Draft, error: Error): Problem[] {
  if (!(error instanceof SourceError)) return [problemOf({ code: 'functions', message: error.message, span: START })];
  return error.problems
    .filter(({ place }) => !place || place.file === draft.path)
    .map(({ message, hint, place }) =>
      problemOf({ code: 'functions', message, hint, span: place ? spanAt(draft, place) : START }),
    );
}

function spanAt({ path, text }: Draft, { line, column, length = 1 }: Place, isWholeLine = false): Span {
  const { start, end } = lineSpan({ name: path, text }, line);
  const from = Math.min(end, start + column - 1);
  return { start: from, end: isWholeLine ? end : Math.min(end, from + length) };
}

async function skippedExports(draft: Draft, { files }: Bench): Promise<Problem[]> {
  const settings = (await readSettings(files.folder).catch(() => undefined))?.settings;
  return [...(await readPlainExports(draft.path, draft.text))].flatMap(([name, reading]) => {
    const why =
      'problem' in reading ? reading.isFunction && reading.problem : refusalOf(plainName(draft.path, name), reading);
    if (!why || (settings && hasSignature(settings, { module: draft.path, export: name }))) return [];
    const span = spanAt(draft, reading.place, true);
    return problemOf({ code: 'skipped-export', message: `${name} is skipped: ${why}`, span }, 'warning');
  });
}
