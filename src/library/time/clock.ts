import { scalar } from '../../sdk/index.js';
import { prepared } from '../shared/prepared.js';
import { datePattern, UTC, zoneOf } from '../shared/time/index.js';
import { DATE, patternFor } from './patterns.js';

const TIME = datePattern('HH:mm:ss');
const DATE_AND_TIME = datePattern('yyyy-MM-dd HH:mm:ss');

const currentDate = scalar({
  name: 'time:currentDate',
  description: "The date on the app's clock, in UTC, as `yyyy-MM-dd`.",
  params: { now: 'supplied now' },
  returns: 'string',
  call: (now) => DATE.format(now),
});

const currentTime = scalar({
  name: 'time:currentTime',
  description: "The time of day on the app's clock, in UTC, as `HH:mm:ss`.",
  params: { now: 'supplied now' },
  returns: 'string',
  call: (now) => TIME.format(now),
});

const currentTimestamp = scalar({
  name: 'time:currentTimestamp',
  description: "The time on the app's clock, in a zone or in UTC, as `yyyy-MM-dd HH:mm:ss`.",
  params: { now: 'supplied now', 'zone?': 'string' },
  returns: 'string',
  setup(site) {
    const zoneFor = prepared(site, 'zone', zoneOf);
    return (now, zone) => DATE_AND_TIME.format(now, zone === undefined ? UTC : zoneFor(zone));
  },
});

const utcTimestamp = scalar({
  name: 'time:utcTimestamp',
  description: "The time on the app's clock, in UTC, in a pattern or as `yyyy-MM-dd HH:mm:ss`.",
  params: { now: 'supplied now', 'pattern?': 'string' },
  returns: 'string',
  setup(site) {
    const patternOf = patternFor(site, 'pattern', DATE_AND_TIME);
    return (now, pattern) => patternOf(pattern).format(now);
  },
});

const timestampInMilliseconds = scalar({
  name: 'time:timestampInMilliseconds',
  description: "The time on the app's clock, in epoch milliseconds.",
  params: { now: 'supplied now' },
  returns: 'long',
  call: (now) => now,
});

export const clockFunctions = [currentDate, currentTime, currentTimestamp, utcTimestamp, timestampInMilliseconds];
