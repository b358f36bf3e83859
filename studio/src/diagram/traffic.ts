// The figures on a diagram's edges.
import { useRef } from 'react';
import type { Counter, Diagram, Preview, Status } from '../api/types';
import { formatCount, formatRate } from '../data/values';
import type { Traffic } from './Graph';

/** A rate is taken over this many readings of the status. */
const READINGS = 5;

interface Reading {
  readonly time: number;
  readonly status: Status;
}

const meterOf = (status: Status, { of, name }: Counter) => status[of].find((meter) => meter.name === name);

/** The server gives the rate at which a meter receives. That of what it passes on comes from its counts over time. */
function rateOf(counter: Counter, first: Reading, last: Reading): number | undefined {
  const meter = meterOf(last.status, counter);
  if (!meter || counter.figure === 'count') return meter?.rate;
  if (meter[counter.figure] === meter.count) return meter.rate;
  const growth = (meter[counter.figure] ?? 0) - (meterOf(first.status, counter)?.[counter.figure] ?? 0);
  return meter.rate > 0 && growth > 0 ? (growth * 1000) / (last.time - first.time) : 0;
}

/** Gives nothing unless the app runs. */
export function useLiveTraffic(diagram: Diagram | undefined, status: Status | undefined): Traffic | undefined {
  const readings = useRef<readonly Reading[]>([]);
  if (!diagram || status?.state !== 'running') return undefined;
  if (readings.current.at(-1)?.status !== status) {
    readings.current = [...readings.current, { time: Date.now(), status }].slice(-READINGS);
  }
  const [first, last] = [readings.current[0], readings.current.at(-1)];
  if (!first || !last) return undefined;

  const metered = diagram.edges.flatMap(({ id, from, counter }) => (counter ? [{ id, from, counter }] : []));
  const figures = metered.flatMap(({ id, counter }) => {
    const rate = rateOf(counter, first, last);
    return rate === undefined ? [] : [[id, { text: formatRate(rate), isFlowing: rate > 0 }] as const];
  });
  const errors = metered
    .filter(({ counter }) => counter.figure !== 'count')
    .map(({ from, counter }) => [from, meterOf(status, counter)?.errors ?? 0] as const);
  return { figures: new Map(figures), errors: new Map(errors) };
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
