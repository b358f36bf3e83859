import type { Cadences } from './cadence.js';
import type { Need } from './needs.js';
import type { Part } from './parts.js';

/** Parts that run as one stage, in the app's order. */
export type Group = readonly Part[];

/** Rows of a stream that enter a group from another one, or with no `from` from outside the app. */
export interface Feed {
  readonly stream: string;
  readonly from: Group | undefined;
}

/** A division of an app's parts into groups. It never changes: merging gives another. */
export class Grouping {
  constructor(
    readonly groups: readonly Group[],
    private readonly facts: {
      readonly needs: ReadonlyMap<Part, Need>;
      readonly cadences: Cadences;
      readonly fed: ReadonlySet<string>;
    },
  ) {}

  merge(merged: readonly Group[]): Grouping {
    const members = new Set(merged.flat());
    const group = [...this.facts.needs.keys()].filter((part) => members.has(part));
    const first = this.groups.find((each) => merged.includes(each));
    const groups = this.groups.flatMap((each) => (each === first ? [group] : merged.includes(each) ? [] : [each]));
    return new Grouping(groups, this.facts);
  }

  feedsOf(group: Group): Feed[] {
    return [...new Set(group.flatMap(({ reads }) => reads))].flatMap((stream) => [
      ...(this.facts.fed.has(stream) ? [{ stream, from: undefined }] : []),
      ...this.groups
        .filter((other) => other !== group && other.some(({ writes }) => writes.includes(stream)))
        .map((from) => ({ stream, from })),
    ]);
  }

  /** The group and all that feed it, however indirectly. */
  upstreamOf(group: Group): Set<Group> {
    const found = new Set([group]);
    for (const each of found) for (const { from } of this.feedsOf(each)) if (from) found.add(from);
    return found;
  }

  /** Merges groups until no cut between two of them could change a result. */
  settle(): Grouping {
    let grouping: Grouping = this;
    for (let tied = grouping.findTied(); tied; tied = grouping.findTied()) grouping = grouping.merge(tied);
    return grouping;
  }

  private findTied(): Group[] | undefined {
    for (const group of this.groups) {
      const other = this.groups.find((each) => each !== group && shareAnything(group, each)) ?? this.inseparable(group);
      if (other) return [group, other];
    }
    return undefined;
  }

  /** A group that feeds this one with rows whose order or chunks would not survive the way. */
  private inseparable(group: Group): Group | undefined {
    const { needs, cadences } = this.facts;
    const feeds = this.feedsOf(group);
    const origins = feeds.map((feed) => this.originsOf(feed));
    return feeds.find(({ stream, from }, index) => {
      if (!from) return false;
      const cadence = cadences.of(stream);
      const isScattered = group.some((part) => part.reads.includes(stream) && needs.get(part)?.kind === 'stateless');
      const converges = origins.some(
        (others, at) => at !== index && others.some((name) => origins[index]?.includes(name)),
      );
      return (
        cadence === 'tangled' || (cadence !== 'one' && isScattered) || converges || this.upstreamOf(from).has(group)
      );
    })?.from;
  }

  private originsOf({ stream, from }: Feed): string[] {
    if (!from) return [stream];
    return [...this.upstreamOf(from)].flatMap((group) =>
      this.feedsOf(group).flatMap((feed) => (feed.from ? [] : [feed.stream])),
    );
  }
}

/** Two writers of one stream count, since the order between their rows is that of the text. */
function shareAnything(group: Group, other: Group): boolean {
  const held = new Set(group.flatMap(({ shares, writes }) => [...shares, ...writes]));
  return other.some(({ shares, writes }) => [...shares, ...writes].some((name) => held.has(name)));
}
