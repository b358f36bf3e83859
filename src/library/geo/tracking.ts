import {
  type CallSite,
  type Columns,
  type Definition,
  type Params,
  type ProcessorExample,
  type StateLifecycle,
  streamProcessor,
} from '../../sdk/index.js';
import { SQUARE } from './fences.js';
import { Neighbours, type SavedNeighbours } from './neighbours.js';
import { isNear, isWithin } from './relations.js';
import type { Place } from './shape.js';
import { positionAt } from './sphere.js';
import { checkMetres, loadPlace, metres, placeReader, type SavedPlace, savePlace } from './where.js';

interface Follower<State, Last> extends StateLifecycle<State> {
  init(): State;
  /** Takes note of an object's place, and gives the columns of each change that this makes. */
  move(state: State, id: string, place: Place, last: Last): readonly (readonly unknown[])[];
}

interface Tracker<State, Last> {
  readonly name: string;
  readonly description: string;
  readonly last: Params;
  readonly columns: Columns;
  readonly example: ProcessorExample;
  setup(site: CallSite): Follower<State, Last>;
}

const NO_CHANGE: readonly never[] = [];

/** Defines both forms: with a longitude and a latitude, and with a geometry. */
function tracker<State, Last>({
  name,
  description,
  last,
  columns,
  example,
  setup,
}: Tracker<State, Last>): Definition[] {
  // Null is let through in order to be dropped: otherwise it would be passed on, and look like a change.
  const forms: Params[] = [{ longitude: 'double?', latitude: 'double?' }, { geometry: 'string?' }];
  const blanks = Object.keys(columns).map(() => null);
  return forms.map((where) =>
    streamProcessor<Params, Columns, State>({
      name,
      description,
      params: { id: 'string?', ...where, ...last },
      columns,
      examples: 'geometry' in where ? [] : [example],
      setup(site) {
        const { move, ...lifecycle } = setup(site);
        const placeOf = placeReader(site, 'geometry');
        return {
          ...lifecycle,
          process(ctx, row, id: string | null, ...args: unknown[]) {
            if (row.expired) return ctx.emit(row, ...blanks);
            if (id === null || args.includes(null)) return;
            const [first, second] = args;
            const place = typeof first === 'string' ? placeOf(first) : positionAt(Number(first), Number(second));
            for (const change of move(ctx.state, id, place, args.at(-1) as Last)) ctx.emit(row, ...change);
          },
        };
      },
    }),
  );
}

const crosses = tracker<Set<string>, string>({
  name: 'geo:crosses',
  description: 'Passes an event on with true when its `id` enters the fence, and with false when it leaves.',
  last: { fence: 'string?' },
  columns: { crosses: 'bool', isCrossed: 'bool' },
  example: {
    rows: [-1, 1, 1.5, 3].map((longitude) => ['van', longitude, 1, SQUARE]),
    result: [
      [true, true],
      [false, false],
    ],
  },
  setup(site) {
    const fenceOf = placeReader(site, 'fence');
    return {
      init: () => new Set(),
      move(inside, id, place, fence) {
        const isInside = isWithin(place, fenceOf(fence));
        if (isInside === inside.has(id)) return NO_CHANGE;
        if (isInside) inside.add(id);
        else inside.delete(id);
        return [[isInside, isInside]];
      },
    };
  },
});

/** Where an object was when it last moved, and whether it has been seen there again. */
type Anchors = Map<string, { place: Place; settled: boolean }>;

const stationary = tracker<Anchors, number>({
  name: 'geo:stationary',
  description:
    'Passes an event on with true when its `id` stays within `radius` metres of where it last moved to, and with ' +
    'false when it leaves that radius.',
  last: { radius: 'double?' },
  columns: { stationary: 'bool', isStationary: 'bool' },
  example: {
    rows: [0, 0.0001, 0.0002, 1].map((longitude) => ['van', longitude, 0, 50]),
    result: [
      [true, true],
      [false, false],
    ],
  },
  setup(site) {
    checkMetres(site, 'radius');
    return {
      init: () => new Map(),
      save: (anchors) => Array.from(anchors, ([id, { place, settled }]) => [id, savePlace(place), settled]),
      load: (saved: [string, SavedPlace, boolean][]) =>
        new Map(saved.map(([id, place, settled]) => [id, { place: loadPlace(place), settled }])),
      move(anchors, id, place, radius) {
        const limit = metres(radius, 'radius');
        const anchor = anchors.get(id);
        if (!anchor) {
          anchors.set(id, { place, settled: false });
          return NO_CHANGE;
        }
        const stays = isNear(place, anchor.place, limit);
        if (!stays) anchor.place = place;
        if (stays === anchor.settled) return NO_CHANGE;
        anchor.settled = stays;
        return [[stays, stays]];
      },
    };
  },
});

const proximity = tracker<Neighbours, number>({
  name: 'geo:proximity',
  description:
    'Passes an event on for each other object that its `id` comes within `radius` metres of, with true, or parts ' +
    'from, with false.',
  last: { radius: 'double?' },
  columns: { inCloseProximity: 'bool', proximityWith: 'string', isWithinProximity: 'bool' },
  example: {
    rows: [
      ['tug', 0, 0, 200],
      ['ferry', 0.001, 0, 200],
      ['tug', 1, 0, 200],
    ],
    result: [
      [true, 'tug', true],
      [false, 'ferry', false],
    ],
  },
  setup(site) {
    checkMetres(site, 'radius');
    return {
      init: () => new Neighbours(),
      save: (neighbours) => neighbours.save(),
      load: (saved: SavedNeighbours) => new Neighbours(saved),
      move: (neighbours, id, place, radius) =>
        neighbours.move(id, place, metres(radius, 'radius')).map(([near, other]) => [near, other, near]),
    };
  },
});

export const trackers = [...crosses, ...stationary, ...proximity];
