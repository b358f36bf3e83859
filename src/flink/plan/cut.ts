import type { App } from '../../engine/api.js';
import type { AppPlan } from '../../plan/app.js';
import type { Expr } from '../../plan/expression.js';
import { Cadences } from './cadence.js';
import { type Group, Grouping } from './groups.js';
import { type Need, needOf, single } from './needs.js';
import { type Part, partsOf, planOf } from './parts.js';
import { needAfter, needOfStage } from './placement.js';
import type { Route, Stage, StageInput } from './stage.js';

const PLAYBACK = 'under @App:playback a timer sees the time of the next event of any key; --time needs no playback';

/** Cuts an app into stages, upstream first. `fed` names the streams and tables that get rows from outside. */
export function cutIntoStages(app: Pick<App, 'plan' | 'sharingCalls' | 'timeUses'>, fed: ReadonlySet<string>): Stage[] {
  const { plan } = app;
  const parts = partsOf(plan, app.sharingCalls);
  const isOneWhole = plan.playback !== undefined && app.timeUses.length > 0 && parts.length > 0;
  const ownNeeds = new Map(parts.map((part) => [part, isOneWhole ? single(PLAYBACK) : needOf(part, plan)]));
  const cadences = new Cadences(plan, ownNeeds, fed);
  const needs = new Map([...ownNeeds].map(([part, need]) => [part, needAfter(need, part, cadences, plan)]));
  const known = new WeakMap<Group, Need>();
  const needOfGroup = (group: Group): Need => {
    if (!known.has(group)) known.set(group, needOfStage(group, needs, plan));
    return known.get(group) as Need;
  };

  const apart = new Grouping(isOneWhole ? [parts] : parts.map((part) => [part]), { needs, cadences, fed });
  const grouping = fuse(apart.settle(), needOfGroup);
  const ordered = grouping.groups.toSorted((a, b) => grouping.upstreamOf(a).size - grouping.upstreamOf(b).size);

  return ordered.map((group): Stage => {
    const need = needOfGroup(group);
    const feeds = grouping.feedsOf(group);
    const streams = [...new Set(feeds.map(({ stream }) => stream))].map((name): StageInput => {
      const from = feeds.flatMap((feed) => (feed.stream === name && feed.from ? [ordered.indexOf(feed.from)] : []));
      const chunked = from.length > 0 && cadences.of(name) === 'chunk';
      return { name, route: routeOf(name, need), external: fed.has(name), from, chunked };
    });
    const route = { kind: need.kind === 'single' ? 'one' : 'all' } as const;
    const stores = storesOf(group, plan)
      .filter((name) => fed.has(name))
      .map((name) => ({ name, route, external: true, from: [], chunked: false }));
    const stage = planOf(
      plan,
      group.map((part) => part.plan),
    );
    return {
      plan: stage,
      inputs: [...stores, ...streams],
      outputs: [...new Set(group.flatMap(({ writes }) => writes)), ...stage.windows.keys()],
      placement: need.kind === 'single' ? need : { kind: need.kind },
    };
  });
}

/** Each cut costs a trip through Flink, so neighbours become one stage wherever no query loses its parallelism. */
function fuse(start: Grouping, needOfGroup: (group: Group) => Need): Grouping {
  const streamsOf = (group: Group): string[] => group.flatMap(({ reads, writes }) => [...reads, ...writes]);
  const touches = (group: Group, other: Group): boolean =>
    streamsOf(group).some((name) => streamsOf(other).includes(name));
  let grouping = start;
  for (const [part] of start.groups) {
    const group = grouping.groups.find((each) => each.includes(part as Part)) as Group;
    for (const other of grouping.groups.filter((each) => each !== group && touches(group, each))) {
      const fused = grouping.merge([group, other]);
      const isSplit = (each: Group): boolean => needOfGroup(each).kind !== 'single';
      // What merely filters or maps the rows of one task gains nothing from being spread out again.
      const trails = (each: Group, leader: Group): boolean =>
        needOfGroup(each).kind === 'stateless' && grouping.feedsOf(each).every(({ from }) => from === leader);
      const isNoLoss =
        isSplit(fused.groups.find((each) => each.includes(part as Part)) as Group) ||
        ((!isSplit(group) || trails(group, other)) && (!isSplit(other) || trails(other, group)));
      if (!isNoLoss || fused.settle() !== fused) continue;
      grouping = fused;
      break;
    }
  }
  return grouping === start ? start : fuse(grouping, needOfGroup);
}

function routeOf(stream: string, need: Need): Route {
  if (need.kind !== 'keyed') return { kind: need.kind === 'single' ? 'one' : 'any' };
  const keys = need.shardings.map((sharding) => sharding.get(stream));
  if (keys.includes('all')) return { kind: 'all' };
  return keys.includes(undefined) ? { kind: 'any' } : { kind: 'key', keys: keys as Expr[] };
}

function storesOf(group: Group, app: AppPlan): string[] {
  const isUsed = (name: string, kind: string): boolean =>
    group.some(({ lookups, shares }) => lookups.includes(name) || shares.includes(`the ${kind} ${name}`));
  return [
    ...[...app.tables.keys()].filter((name) => isUsed(name, 'table')),
    ...[...app.windows.keys()].filter((name) => isUsed(name, 'window')),
  ];
}
