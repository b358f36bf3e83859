import { Grid } from './grid.js';
import { isNear } from './relations.js';
import { circleAround, type Place } from './shape.js';
import { EARTH_RADIUS } from './sphere.js';
import { loadPlace, type SavedPlace, savePlace } from './where.js';

/** Objects of about one size. With a grid for each size, one huge object does not slow the search for the rest. */
interface Level {
  readonly grid: Grid<Tracked>;
  /** The greatest radius of any object that was filed here. */
  extent: number;
}

interface Tracked {
  readonly id: string;
  readonly place: Place;
  readonly radius: number;
  readonly near: Set<string>;
  readonly level: Level;
  cell: number;
}

export type SavedNeighbours = [id: string, place: SavedPlace, radius: number, near: string[]][];

/** The latest place of each object, and which are near each other. */
export class Neighbours {
  private readonly objects = new Map<string, Tracked>();
  private readonly levels = new Map<number, Level>();

  constructor(saved: SavedNeighbours = []) {
    for (const [id, place, radius, near] of saved) this.file(id, loadPlace(place), radius, new Set(near));
  }

  save(): SavedNeighbours {
    return Array.from(this.objects.values(), ({ id, place, radius, near }) => [
      id,
      savePlace(place),
      radius,
      [...near],
    ]);
  }

  /** Moves an object. Gives those that it is now near or no longer near, in order of id. */
  move(id: string, place: Place, radius: number): [isNear: boolean, other: string][] {
    const before = this.objects.get(id);
    before?.level.grid.remove(before, before.cell);
    const near = new Set<string>();
    const circle = circleAround(place);
    for (const { grid, extent } of this.levels.values()) {
      grid.search(circle, radius + extent + (circle.radius ?? 0), (other) => {
        if (isNear(place, other.place, radius)) near.add(other.id);
      });
    }
    this.file(id, place, radius, near);

    const changes: [boolean, string][] = [];
    for (const other of near) {
      if (before?.near.has(other)) continue;
      this.objects.get(other)?.near.add(id);
      changes.push([true, other]);
    }
    for (const other of before?.near ?? []) {
      if (near.has(other)) continue;
      this.objects.get(other)?.near.delete(id);
      changes.push([false, other]);
    }
    return changes.sort((a, b) => (a[1] < b[1] ? -1 : 1));
  }

  private file(id: string, place: Place, radius: number, near: Set<string>): void {
    const circle = circleAround(place);
    const extent = circle.radius ?? 0;
    const width = 2 << Math.ceil(Math.log2(Math.min(Math.max(1, radius + 2 * extent), EARTH_RADIUS)));
    const level = this.levels.get(width) ?? { grid: new Grid<Tracked>(width), extent };
    this.levels.set(width, level);
    level.extent = Math.max(level.extent, extent);
    const tracked = { id, place, radius, near, level, cell: 0 };
    tracked.cell = level.grid.add(tracked, circle);
    this.objects.set(id, tracked);
  }
}
