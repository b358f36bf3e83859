import type { AppState } from '../api/types';
import { Badge, type Tone } from '../ui/Badge';

export const STATE_TONES: Record<AppState, Tone | undefined> = {
  starting: 'warning',
  running: 'good',
  restarting: 'warning',
  failed: 'bad',
  stopped: undefined,
};

export function StateBadge({ state }: { state: AppState }) {
  return <Badge tone={STATE_TONES[state]}>{state}</Badge>;
}
