import type { CallSite } from '../../sdk/index.js';
import { prepared } from '../shared/prepared.js';
import { type DatePattern, datePattern } from '../shared/time/index.js';

export const DATE = datePattern('yyyy-MM-dd');
export const TIMESTAMP = datePattern('yyyy-MM-dd HH:mm:ss.SSS');

/** Compiles the argument for a pattern parameter, or gives `standard` where the call leaves that out. */
export function patternFor(site: CallSite, parameter: string, standard = TIMESTAMP): (text?: string) => DatePattern {
  const patternOf = prepared(site, parameter, datePattern);
  return (text) => (text === undefined ? standard : patternOf(text));
}
