import { type AggregationPlan, type Granularity, parseGranularity } from '../../plan/app.js';
import { readPeriod, startOf } from '../../plan/calendar.js';
import { describeValue, ValueError } from '../../sdk/index.js';
import { KeyMap } from '../collections/key-map.js';
import { type SortedMap, sortedMap } from '../collections/sorted-map.js';
import type { Host } from '../host.js';
import type { Stateful } from '../state/state.js';
import { type Group, OWES, type SavedGroup } from './aggregators.js';

/** One bucket of one group. Its key is the bucket's start, and `time` is that of its latest event. */
type Cell = Group & { time: number };

/** The generated parts of an aggregation. */
export interface RollupCode {
  newCell(start: number): Cell;
  /** Merges a later cell into another. Absent if some aggregate has no `merge`. */
  readonly merge: ((cell: Cell, later: Cell) => void) | undefined;
  rowOf(cell: Cell): unknown[];
}

/** One group's cells of one granularity. */
class Level {
  /** The cell that was used last, which is nearly always the one wanted next. */
  recent: Cell | undefined = undefined;
  recentEnd = 0;
  /** Absent while `recent` is the only cell, as it long is for the coarse granularities. */
  private tree: SortedMap<number, Cell> | undefined = undefined;

  constructor(readonly unit: Granularity) {}

  get cells(): SortedMap<number, Cell> {
    if (this.tree) return this.tree;
    this.tree = sortedMap();
    if (this.recent) this.tree.set(this.recent.key as number, this.recent);
    return this.tree;
  }

  /** Oldest first. */
  all(): Cell[] {
    return this.tree?.valuesArray() ?? (this.recent ? [this.recent] : []);
  }

  /** The cell whose bucket holds `time`, if there is one. */
  find(time: number): Cell | undefined {
    if (this.recent && time >= (this.recent.key as number) && time < this.recentEnd) return this.recent;
    const cell = this.tree?.get(startOf(this.unit, time));
    return cell && this.use(cell);
  }

  add(cell: Cell): Cell {
    if (this.recent || this.tree) this.cells.set(cell.key as number, cell);
    return this.use(cell);
  }

  private use(cell: Cell): Cell {
    this.recent = cell;
    this.recentEnd = startOf(this.unit, cell.key as number, 1);
    return cell;
  }
}

interface Series {
  readonly key: unknown;
  readonly levels: readonly Level[];
  /** The latest events, all of one finest bucket, which have not been merged into the levels yet. */
  fresh: [Cell] | undefined;
}

interface SavedRollup {
  readonly latest: number;
  readonly series: readonly {
    readonly key: unknown;
    readonly levels: readonly SavedGroup[][];
    readonly fresh: SavedGroup | undefined;
  }[];
}

/** An incremental aggregation: for each group and granularity, a cell for each bucket that has had an event. */
export class Rollup implements Stateful {
  readonly byKey: KeyMap<Series>;
  private readonly finest: Granularity;
  private readonly shortestRetention: number;
  private latest = Number.NEGATIVE_INFINITY;
  private nextPurge = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly plan: AggregationPlan,
    private readonly code: RollupCode,
    private readonly host: Host,
  ) {
    this.byKey = new KeyMap(Math.max(plan.selection.groupBy.length, 1), 0);
    this.finest = plan.granularities[0] ?? 'second';
    this.shortestRetention = Math.min(...Object.values(plan.retention));
  }

  /** The cells that an event has to be added to: one if the aggregates can merge, and else one for each granularity. */
  cellsFor(key: unknown, time: number): readonly Cell[] {
    if (time > this.latest) this.latest = time;
    if (Number.isFinite(this.shortestRetention) && this.present >= this.nextPurge) this.purge();
    const series = this.byKey.get(key) ?? this.create(key);
    if (!this.code.merge) return series.levels.map((level) => this.cellAt(level, time));
    const start = startOf(this.finest, time);
    if (series.fresh?.[0].key !== start) this.rollUp(series);
    series.fresh ??= [this.newCell(start)];
    return series.fresh;
  }

  /** The rows of a period, oldest first. Without a `key`, those of all groups. */
  read(within: readonly unknown[], per: unknown, key?: unknown): unknown[][] {
    const { name, granularities } = this.plan;
    const unit = typeof per === 'string' ? parseGranularity(per) : undefined;
    if (!unit || !granularities.includes(unit)) {
      throw new ValueError(`${name} has no granularity ${describeValue(per)}; it has ${granularities.join(', ')}`);
    }
    const { start, end } = readPeriod(within);
    const cells: Cell[] = [];
    for (const series of key === undefined ? this.byKey.values() : [this.byKey.get(key)]) {
      if (series) this.rollUp(series);
      series?.levels[granularities.indexOf(unit)]?.cells.forRange(
        Math.max(start, this.keptFrom(unit)),
        end,
        false,
        (_, cell) => {
          if (cell.rows > 0) cells.push(cell);
        },
      );
    }
    return cells.sort((a, b) => (a.key as number) - (b.key as number)).map(this.code.rowOf);
  }

  isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  measure(): { groups: number } {
    return { groups: this.byKey.size };
  }

  save(): SavedRollup {
    const series = this.byKey.values().map(({ key, levels, fresh }) => ({
      key,
      levels: levels.map((level) => level.all().map((cell) => cell.save())),
      fresh: fresh?.[0].save(),
    }));
    return { latest: this.latest, series };
  }

  load(saved: SavedRollup): void {
    const loadCell = (group: SavedGroup): Cell => {
      const cell = this.newCell(group.key as number);
      cell.load(group);
      return cell;
    };
    this.latest = saved.latest;
    for (const { key, levels, fresh } of saved.series) {
      if (fresh && !this.code.merge) throw new Error('one of its aggregates has lost its merge');
      const series = this.create(key);
      series.levels.forEach((level, index) => {
        for (const group of levels[index] ?? []) level.add(loadCell(group));
      });
      series.fresh = fresh && [loadCell(fresh)];
    }
  }

  dispose(): void {
    for (const { levels, fresh } of this.byKey.values()) {
      for (const cell of [...levels.flatMap((level) => level.all()), ...(fresh ?? [])]) cell.dispose();
    }
  }

  /** Rows age by the clock or by the events, whichever is behind: neither a replay nor one wild time purges them. */
  private get present(): number {
    return Math.min(this.latest, this.host.services.timeline.now);
  }

  private keptFrom(unit: Granularity): number {
    const retention = this.plan.retention[unit];
    return retention === undefined || this.isEmpty()
      ? Number.NEGATIVE_INFINITY
      : startOf(unit, this.present - retention);
  }

  private purge(): void {
    this.nextPurge = this.present + this.shortestRetention;
    const ends = this.plan.granularities.map((unit) => this.keptFrom(unit));
    this.byKey.sweep((series) => {
      this.rollUp(series);
      series.levels.forEach((level, index) => {
        level.cells.editRange(Number.NEGATIVE_INFINITY, ends[index] as number, false, (_, cell) => {
          cell.dispose();
          return { delete: true };
        });
        level.recent = undefined;
      });
      return series.levels.every(({ cells }) => cells.size === 0);
    });
  }

  private create(key: unknown): Series {
    return this.byKey.add(key, {
      key,
      levels: this.plan.granularities.map((unit) => new Level(unit)),
      fresh: undefined,
    });
  }

  private newCell(start: number): Cell {
    const cell = this.code.newCell(start);
    cell.time = Number.NEGATIVE_INFINITY;
    // A cell always stands for a row, so its plain attributes are saved with it.
    cell.owes = OWES.unsettled;
    return cell;
  }

  private cellAt(level: Level, time: number): Cell {
    return level.find(time) ?? level.add(this.newCell(startOf(level.unit, time)));
  }

  private rollUp(series: Series): void {
    const fresh = series.fresh?.[0];
    if (!fresh) return;
    series.fresh = undefined;
    const start = fresh.key as number;
    // Unless its bucket has had events before, it becomes the cell of the finest level as it is.
    const [finest] = series.levels;
    const keeper = fresh.rows > 0 && !finest?.find(start) ? finest : undefined;
    keeper?.add(fresh);
    for (const level of fresh.rows > 0 ? series.levels : []) {
      try {
        if (level !== keeper) this.code.merge?.(this.cellAt(level, start), fresh);
      } catch (error) {
        this.host.report(error);
      }
    }
    if (!keeper) fresh.dispose();
  }
}
