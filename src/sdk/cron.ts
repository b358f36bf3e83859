import { createRequire } from 'node:module';
import { messageOf, ValueError } from './errors.js';

/** Gives a schedule's first time later than `after`, or `undefined` if it has no more. Both are epoch milliseconds. */
export type CronSchedule = (after: number) => number | undefined;

const DAY_OF_WEEK = 5;

/**
 * Reads a Quartz cron expression: second, minute, hour, day of month, month, day of week (1 is Sunday) and an
 * optional year. Its times are in the process's time zone. Throws a `ValueError` that says what is wrong.
 */
export function parseCron(text: string): CronSchedule {
  const refusal = (problem: string) => new ValueError(`"${text}" is not a cron expression: ${problem}`);
  const fields = text.trim().split(/\s+/);
  // Croner would read a text with a colon as a single date.
  if (fields.length < 6 || fields.length > 7 || text.includes(':')) {
    throw refusal('it needs second, minute, hour, day, month, weekday and perhaps year, as in "0 0/5 * * * ?"');
  }
  // To Quartz a bare L is the last day of the week.
  if (fields[DAY_OF_WEEK]?.toUpperCase() === 'L') fields[DAY_OF_WEEK] = 'SAT';

  // Loaded here because few apps have a schedule.
  const { Cron } = createRequire(import.meta.url)('croner') as typeof import('croner');
  try {
    const cron = new Cron(fields.join(' '), { alternativeWeekdays: true, sloppyRanges: true });
    return (after) => cron.nextRun(new Date(after))?.getTime();
  } catch (error) {
    throw refusal(messageOf(error).replace(/^CronPattern: /, ''));
  }
}
