import { ArgumentError, type CallSite, type Definition, type Params, streamProcessor } from '../../sdk/index.js';
import { atLeast } from '../core/arguments.js';
import { slackCallbacks } from './slack.js';
import { tuner } from './tuner.js';

function kslack(options: Params, description: string): Definition {
  const params: Params = { time: 'long', ...options };
  return streamProcessor({
    name: 'reorder:kslack',
    description,
    params,
    columns: {},
    setup: (site) => slackCallbacks(site),
  });
}

function share({ constants }: CallSite, parameter: string, standard: number): number {
  const value = Number(constants[parameter] ?? standard);
  if (!(value > 0 && value < 1)) throw new ArgumentError(parameter, `must be above 0 and below 1, got ${value}`);
  return value;
}

const akslack = streamProcessor({
  name: 'reorder:akslack',
  description:
    'As `reorder:kslack`, but after each `batch` of events (10000) it retunes how long it waits, so that the events ' +
    'that are on time give the mean of `value` within the share `error` (0.03) at this `confidence` (0.95).',
  params: {
    time: 'long',
    value: 'double?',
    'batch?': 'const long',
    'timeout?': 'const long',
    'maxSlack?': 'const long',
    'dropLate?': 'const bool',
    'error?': 'const double',
    'confidence?': 'const double',
  },
  columns: {},
  setup(site) {
    const batch = 'batch' in site.constants ? atLeast(site, 'batch', 1) : 10_000;
    return slackCallbacks(site, tuner(batch, share(site, 'error', 0.03), share(site, 'confidence', 0.95)));
  },
});

export const library: Definition[] = [
  kslack(
    { 'timeout?': 'const long', 'maxSlack?': 'const long', 'dropLate?': 'const bool' },
    'Puts events in order of `time`. It holds each back by the longest delay seen so far, up to `maxSlack`, and by ' +
      'the clock at most `timeout`. With `dropLate`, one that is too late for its place is dropped.',
  ),
  kslack({ dropLate: 'const bool' }, 'Puts events in order of `time`, and may drop those too late for their place.'),
  kslack(
    { timeout: 'const long', dropLate: 'const bool' },
    'Puts events in order of `time`, holds none longer than `timeout`, and may drop those too late for their place.',
  ),
  akslack,
];
