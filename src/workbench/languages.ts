import path from 'node:path';
import { SETTINGS_FILE } from '../catalog/settings.js';
import { isExport } from '../pipeline/streamsets/export.js';
import type { Language } from './api.js';

const BY_NAME: readonly (readonly [RegExp, Language])[] = [
  [/\.siddhi$/i, 'siddhiql'],
  [/\.ssql$/i, 'streamsql'],
  [/\.sql$/i, 'sql'],
  [/\.m?[jt]s$/i, 'function'],
  [/\.(csv|tsv|jsonl|ndjson|log|parquet|xml)(\.gz)?$|\.json\.gz$/i, 'data'],
];

/** A YAML file that holds only comments so far is taken for the start of a pipeline. */
const PIPELINE_KEYS = /^\ufeff?(stages|parameters|errorRecords)\s*:|["']stages["']\s*:/m;
const CONTENT = /^\s*[^\s#]/m;

/** The text is asked for only where the name does not tell. */
export function languageOf(file: string, text: () => string): Language {
  if (/\.json$/i.test(file)) {
    const json = text();
    return isExport(json) || /^\s*\{(?:[^{[]|\{[^{}]*\})*?"stages"\s*:\s*\[/.test(json) ? 'pipeline' : 'data';
  }
  if (!/\.ya?ml$/i.test(file)) return BY_NAME.find(([name]) => name.test(file))?.[1] ?? 'text';
  if (path.basename(file) === SETTINGS_FILE || /\.test\.ya?ml$/i.test(file)) return 'text';
  const yaml = text();
  return PIPELINE_KEYS.test(yaml) || !CONTENT.test(yaml) ? 'pipeline' : 'text';
}

export function languageOfDraft({ path: file, text }: { readonly path: string; readonly text: string }): Language {
  return languageOf(file, () => text);
}

export function isApp(language: Language): language is 'siddhiql' | 'streamsql' {
  return language === 'siddhiql' || language === 'streamsql';
}
