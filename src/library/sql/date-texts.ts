import { type CallSite, scalar } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';
import { checkedTime, DAY, type DatePattern, strictDatePattern, zoneOf } from '../shared/time/index.js';
import { alsoNamed } from './family.js';

const EVENING = new Date('2024-02-29T18:05:00Z');
const MAXCOMPUTE_LETTERS: Readonly<Record<string, string>> = {
  yyyy: 'yyyy',
  mm: 'MM',
  dd: 'dd',
  hh: 'HH',
  mi: 'mm',
  ss: 'ss',
  ff3: 'SSS',
};

/** In MaxCompute's patterns, `mm` is the month, `mi` the minute and `hh` runs to 23; other letters are plain text. */
const maxComputePattern = cached((source) =>
  strictDatePattern(
    source.replace(/yyyy|mm|dd|hh24|hh|mi|ss|ff3|(?:(?!yyyy|mm|dd|hh|mi|ss|ff3).)+/gis, (part) => {
      const key = part.toLowerCase().replace(/^hh24$/, 'hh');
      return Object.hasOwn(MAXCOMPUTE_LETTERS, key)
        ? String(MAXCOMPUTE_LETTERS[key])
        : `'${part.replaceAll("'", "''")}'`;
    }),
  ),
);

/** Java's letters are meant where the month is in capitals and no part has MaxCompute's own spelling. */
function eitherPattern(source: string): DatePattern {
  return /M/.test(source) && !/YYYY|DD|mi|ff3|hh24/.test(source)
    ? strictDatePattern(source)
    : maxComputePattern(source);
}

function formatter(patternOf: (source: string) => DatePattern) {
  return (site: CallSite) => {
    const patternFor = prepared(site, 'pattern', patternOf);
    const zoneFor = prepared(site, 'zone', zoneOf);
    return (time: Date, pattern: string, zone = 'UTC') => patternFor(pattern).format(time.getTime(), zoneFor(zone));
  };
}

export const dateTexts = [
  scalar({
    name: 'date_format',
    description: "A time as text, by a pattern in Java's letters, in UTC or another zone.",
    params: { time: 'timestamp', pattern: 'string', 'zone?': 'string' },
    returns: 'string',
    examples: [{ args: [EVENING, 'd MMM HH:mm', 'Asia/Tokyo'], result: '1 Mar 03:05' }],
    setup: formatter(strictDatePattern),
  }),
  scalar({
    name: 'to_char',
    description: "A time as text, by a pattern of MaxCompute's yyyy, mm, dd, hh, mi, ss and ff3.",
    params: { time: 'timestamp', pattern: 'string' },
    returns: 'string',
    examples: [{ args: [EVENING, 'yyyymmddThh:mi'], result: '20240229T18:05' }],
    setup: formatter(eitherPattern),
  }),
  ...alsoNamed(
    'to_date',
    scalar({
      name: 'to_timestamp',
      description: "Reads a time by a pattern in Java's letters or MaxCompute's, in UTC or another zone.",
      params: { text: 'string', pattern: 'string', 'zone?': 'string' },
      returns: 'timestamp',
      examples: [
        { args: ['29/02/2024 18:05', 'dd/MM/yyyy HH:mm'], result: EVENING },
        { args: ['20240229 18:05', 'yyyymmdd hh:mi'], result: EVENING },
      ],
      setup(site) {
        const patternFor = prepared(site, 'pattern', eitherPattern);
        const zoneFor = prepared(site, 'zone', zoneOf);
        return (text, pattern, zone = 'UTC') => new Date(patternFor(pattern).parse(text, site.clock, zoneFor(zone)));
      },
    }),
  ),
  ...alsoNamed(
    'date',
    scalar({
      name: 'to_date',
      description: 'The day of a time.',
      params: { time: 'timestamp' },
      returns: 'date',
      examples: [{ args: [EVENING], result: new Date('2024-02-29') }],
      call: (time) => new Date(Math.floor(time.getTime() / DAY) * DAY),
    }),
  ),
  ...alsoNamed(
    'to_timestamp',
    scalar({
      name: 'from_unixtime',
      description: 'The time some seconds after 1970 began.',
      params: { seconds: 'double' },
      returns: 'timestamp',
      examples: [{ args: [1709229900], result: EVENING }],
      call: (seconds) => new Date(checkedTime(Math.round(seconds * 1000))),
    }),
  ),
];
