import { type Zone, zoneOf } from '../shared/time/index.js';

let zone: Zone | undefined;

/** The zone of the machine, which `TZ` sets. Asking Intl is slow, so it waits until a date needs it. */
export function hostZone(): Zone {
  if (zone) return zone;
  const name: string | undefined = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  zone = zoneOf(name === undefined || name === 'Etc/Unknown' ? 'UTC' : name);
  return zone;
}
