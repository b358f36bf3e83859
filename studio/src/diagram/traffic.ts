// The figures on a diagram's edges.
import { useRef } from 'react';
import type { Counter, Diagram, Preview, Status } from '../api/types';
import { formatCount, formatRate } from '../data/values';
import type { Traffic } from './Graph';

/** A share is taken over this many readings of the status. */
const READINGS = 5;

const meterOf = (status: Status, { of, name }: Counter) => status[of].find((meter) => meter.name === name);

/** The server gives the rate at which a meter receives. What it passes on is the share of that which it lately has. */
function rateOf(counter: Counter, first: Status, last: Status): number | undefined {
  const [then, now] = [meterOf(first, counter), meterOf(last, counter)];
  if (!now) return undefined;
  const since = then && then.count < now.count ? then : undefined;
  const growth = (figure: Counter['figure']) => (now[figure] ?? 0) - (since?.[figure] ?? 0);
  return now.count === 0 ? 0 : (now.rate * growth(counter.figure)) / growth('count');
}

/** Gives nothing unless the app runs. */
export function useLiveTraffic(diagram: Diagram | undefined, status: Status | undefined): Traffic | undefined {
  const readings = useRef<readonly Status[]>([]);
  if (!diagram || status?.state !== 'running') return undefined;
  if (readings.current.at(-1) !== status) {
    readings.current = [...readings.current, status].slice(-READINGS);
  }
  const first = readings.current[0] ?? status;

  const metered = diagram.edges.flatMap(({ id, from, counter }) => (counter ? [{ id, from, counter }] : []));
  const figures = metered.flatMap(({ id, counter }) => {
    const rate = rateOf(counter, first, status);
    return rate === undefined ? [] : [[id, { text: formatRate(rate), isFlowing: rate > 0 }] as const];
  });
  const errors = metered
    .filter(({ counter }) => counter.figure !== 'count')
    .map(({ from, counter }) => [from, meterOf(status, counter)?.errors ?? 0] as const);
  const stageErrors = status.stages.map((meter) => [meter.name, meter.errors] as const);
  return { figures: new Map(figures), errors: new Map([...errors, ...stageErrors]) };
}

/** How many records went along each edge. With no preview there are no figures. */
export function previewTraffic(diagram: Diagram | undefined, preview?: Preview): Traffic {
  const nodes = new Map(preview?.nodes.map((node) => [node.id, node]));
  const edges = diagram?.edges ?? [];
  const figures = edges.flatMap(({ id, from, to, lane }) => {
    const isOnlyInput = edges.filter((edge) => edge.to === to).length === 1;
    const hasLanes = edges.some((edge) => edge.from === from && edge.lane);
    const received = isOnlyInput ? nodes.get(to)?.received : undefined;
    const count = lane || hasLanes ? received : (nodes.get(from)?.emitted ?? received);
    return count === undefined ? [] : [[id, { text: formatCount(count), isFlowing: false }] as const];
  });
  return { figures: new Map(figures), errors: new Map(preview?.nodes.map(({ id, errors }) => [id, errors])) };
}
