import { type CallSite, describeValue, type Scalar, scalar, ValueError } from '../../sdk/index.js';
import { wordFor } from '../shared/arguments.js';
import { prepared } from '../shared/prepared.js';
import {
  addMonths,
  checkedTime,
  DAY,
  FIELD_VALUES,
  HOUR,
  MINUTE,
  momentOf,
  UTC,
  type WeekRule,
  weekOf,
} from '../shared/time/index.js';
import { patternFor } from './patterns.js';

/** Each unit's field, and its length in months or in milliseconds. */
const UNITS = {
  YEAR: { field: 'yearOfEra', months: 12 },
  QUARTER: { field: 'quarter', months: 3 },
  MONTH: { field: 'month', months: 1 },
  WEEK: { field: 'week', millis: 7 * DAY },
  DAY: { field: 'day', millis: DAY },
  HOUR: { field: 'hour', millis: HOUR },
  MINUTE: { field: 'minute', millis: MINUTE },
  SECOND: { field: 'second', millis: 1000 },
} as const;
type Unit = keyof typeof UNITS;

const UNIT_NAMES = Object.keys(UNITS) as Unit[];
const UNIT_HELP = `The unit is one of ${UNIT_NAMES.join(', ')}.`;

function unitOf(site: CallSite): (typeof UNITS)[Unit] {
  return UNITS[wordFor(site, 'unit', UNIT_NAMES) as Unit];
}

function shifters(name: string, sign: 1 | -1, verb: string, results: readonly [string, string]): Scalar[] {
  const shifterFor = (site: CallSite): ((time: number, amount: number) => number) => {
    const unit = unitOf(site);
    if ('months' in unit) return (time, amount) => addMonths(time, sign * amount * unit.months);
    return (time, amount) => time + sign * amount * unit.millis;
  };
  return [
    scalar({
      name,
      description: `${verb} a date, in its own pattern. A day that the new month lacks becomes its last. ${UNIT_HELP}`,
      params: { date: 'string', amount: 'int', unit: 'const string', 'pattern?': 'string' },
      returns: 'string',
      examples: [{ args: ['2024-03-31', 1, 'MONTH', 'yyyy-MM-dd'], result: results[0] }],
      setup(site) {
        const [shift, patternOf] = [shifterFor(site), patternFor(site, 'pattern')];
        return (date, amount, _unit, source) => {
          const pattern = patternOf(source);
          return pattern.format(shift(pattern.parse(date, site.clock), amount));
        };
      },
    }),
    scalar({
      name,
      description: `${verb} epoch milliseconds, and gives the number as text.`,
      params: { time: 'long', amount: 'int', unit: 'const string' },
      returns: 'string',
      examples: [{ args: [5000, 2, 'second'], result: results[1] }],
      setup(site) {
        const shift = shifterFor(site);
        return (time, amount) => String(checkedTime(shift(time, amount)));
      },
    }),
  ];
}

// Adding zero turns -0 into 0.
const daysBetween = (time: number, other: number): number => Math.trunc((time - other) / DAY) + 0;

const timeDiff = scalar({
  name: 'time:dateDiff',
  description: 'The whole days of 24 hours by which one epoch time is later than another.',
  params: { time: 'long', other: 'long' },
  returns: 'long',
  examples: [{ args: [0, 129_600_000], result: -1 }],
  call: daysBetween,
});

const dateDiff = scalar({
  name: 'time:dateDiff',
  description: 'The whole days of 24 hours by which one date is later than another. Each may have its own pattern.',
  params: { date: 'string', other: 'string', 'pattern?': 'string', 'otherPattern?': 'string' },
  returns: 'long',
  examples: [{ args: ['01.03.2024', 'Feb 28, 2024', 'dd.MM.yyyy', 'MMM d, yyyy'], result: 2 }],
  setup(site) {
    const [patternOf, otherPatternOf] = [patternFor(site, 'pattern'), patternFor(site, 'otherPattern')];
    return (date, other, pattern, otherPattern) =>
      daysBetween(patternOf(pattern).parse(date, site.clock), otherPatternOf(otherPattern).parse(other, site.clock));
  },
});

/** Where the first week must hold four days of the year, by Unicode's locale data. Newer Intl no longer tells. */
const FOUR_DAY_REGIONS =
  'AD AT AX BE BG CH CZ DE DK EE ES FI FJ FO FR GB GF GG GI GP GR HU IE IM IS IT JE LI LT LU MC MQ NL NO PL PT RE RU SE SJ SK SM VA';

type WeekInfo = { readonly firstDay: number };

function weekRuleOf(tag: string): WeekRule {
  if (!/^[a-z]{2,3}([_-][a-z]{4})?([_-][a-z]{2})?$/i.test(tag)) {
    throw new ValueError(`${describeValue(tag)} is not a locale such as en_US or de_DE`);
  }
  const locale: Intl.Locale & { weekInfo?: WeekInfo; getWeekInfo?(): WeekInfo } = new Intl.Locale(
    tag.replaceAll('_', '-'),
  ).maximize();
  const { firstDay } = (locale.getWeekInfo?.() ?? locale.weekInfo) as WeekInfo;
  return { firstDay, minimalDays: locale.region && FOUR_DAY_REGIONS.includes(locale.region) ? 4 : 1 };
}

function extractorFor(site: CallSite): (time: number) => number {
  const { field } = unitOf(site);
  const rule = 'locale' in site.constants ? prepared(site, 'locale', weekRuleOf)(null) : undefined;
  if (field === 'week' && rule) return (time) => weekOf(Math.floor(checkedTime(time) / DAY), rule).week;
  const read = FIELD_VALUES[field];
  return (time) => read(momentOf(checkedTime(time), UTC));
}

const extractFromDate = scalar({
  name: 'time:extract',
  description: `One field of a date, in UTC. ${UNIT_HELP} Weeks are counted as in the locale, by default en_US.`,
  params: { unit: 'const string', date: 'string', 'pattern?': 'string', 'locale?': 'const string' },
  returns: 'int',
  examples: [{ args: ['WEEK', '2021-01-03', 'yyyy-MM-dd', 'de_DE'], result: 53 }],
  setup(site) {
    const [extract, patternOf] = [extractorFor(site), patternFor(site, 'pattern')];
    return (_unit, date, pattern) => extract(patternOf(pattern).parse(date, site.clock));
  },
});

const extractFromTime = scalar({
  name: 'time:extract',
  description: 'One field of an epoch time, in UTC.',
  params: { time: 'long', unit: 'const string', 'locale?': 'const string' },
  returns: 'int',
  examples: [{ args: [1_709_208_000_000, 'day'], result: 29 }],
  setup: extractorFor,
});

export const arithmetic = [
  ...shifters('time:dateAdd', 1, 'Adds units to', ['2024-04-30', '7000']),
  ...shifters('time:dateSub', -1, 'Takes units from', ['2024-02-29', '3000']),
  ...[timeDiff, dateDiff, extractFromDate, extractFromTime],
];
