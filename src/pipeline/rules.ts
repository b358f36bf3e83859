import { DriftMemory } from '../library/el/scope.js';
import { type Logger, messageOf } from '../sdk/index.js';
import { condition, expression, group, percentage, text, type ValueOf, verbatim, whole } from './settings/index.js';
import type { Emit } from './stage.js';

export const rule = group({
  name: text.optional(),
  on: verbatim.about('The stage or lane whose records it watches.'),
  when: condition(),
  alert: expression('string').optional().about('The text of the alert.'),
  above: whole(0).or(0).about('Alerts once more than this many records have matched.'),
  abovePercent: percentage.optional().about('Alerts once more than this share of the records has matched.'),
  minRecords: whole(1).or(1).about('How many records "abovePercent" waits for.'),
  sample: percentage.or(100).about('The share of records that are tried, evenly spread.'),
});

export type Rule = ValueOf<typeof rule>;

/** A data rule alerts once, when it passes its threshold. A drift rule alerts at each change. Neither stops a record. */
export function watcherFor(settings: Rule, logger: Logger): Emit {
  const { when, alert, above, abovePercent, minRecords, sample, name = when.text } = settings;
  const isDrift = when.calls.some((each) => each.startsWith('drift:'));
  const scope = { drift: new DriftMemory() };
  let [seen, tried, matched] = [0, 0, 0];
  let [hasAlerted, hasFailed] = [false, false];
  const isOver = (): boolean =>
    abovePercent === undefined ? matched > above : tried >= minRecords && 100 * matched > abovePercent * tried;

  return (record) => {
    if (100 * tried >= sample * ++seen) return;
    tried++;
    try {
      const matches = when.evaluate(record, scope);
      if (matches) matched++;
      if (!isOver() || (isDrift ? !matches : hasAlerted)) return;
      hasAlerted = true;
      const usual = isDrift ? scope.drift.info : `${matched} of ${tried} records matched`;
      logger.warn(`rule ${name}: ${alert?.evaluate(record, scope) || usual}`);
    } catch (error) {
      if (!hasFailed) logger.warn(`rule ${name} skips the records that it fails on. The first: ${messageOf(error)}`);
      hasFailed = true;
    }
  };
}
