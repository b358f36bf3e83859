import type { Status } from '../api/types';
import { formatAgo, formatBytes, formatCount, formatDuration, formatRate } from '../data/values';

const busiest = ({ streams, stages }: Status) => Math.max(0, ...[...streams, ...stages].map(({ rate }) => rate));

interface Vital {
  readonly title: string;
  readonly explanation: string;
  readonly show: (status: Status) => string;
  readonly isAlarming?: (status: Status) => boolean;
}

/** The figures that say how an app is doing. */
export const VITALS: readonly Vital[] = [
  {
    title: 'Rate',
    explanation: 'Events a second on its busiest stream or stage',
    show: (status) => formatRate(busiest(status)),
  },
  {
    title: 'Lag',
    explanation: 'How long the oldest request has waited',
    show: ({ lag }) => formatDuration(lag.milliseconds),
  },
  { title: 'State', explanation: 'Its size at the last checkpoint', show: ({ stateBytes }) => formatBytes(stateBytes) },
  { title: 'Memory', explanation: 'Of the app’s process', show: ({ memoryBytes }) => formatBytes(memoryBytes) },
  {
    title: 'Checkpoint',
    explanation: 'Events since then are in the log',
    show: ({ lastCheckpoint }) => (lastCheckpoint ? formatAgo(lastCheckpoint) : 'none yet'),
  },
  {
    title: 'Error records',
    explanation: 'Kept, to send again or discard',
    show: ({ errorRecords }) => formatCount(errorRecords),
    isAlarming: ({ errorRecords }) => errorRecords > 0,
  },
];
