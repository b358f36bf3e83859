import type { Definition } from '../../sdk/index.js';
import { locationApproximate } from './beacons.js';
import { fences } from './fences.js';
import { geocoding } from './geocoding.js';
import { ipLookUps } from './ip.js';
import { trackers } from './tracking.js';

export const library: Definition[] = [...fences, ...trackers, locationApproximate, ...geocoding, ...ipLookUps];
