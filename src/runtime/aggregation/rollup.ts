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
  readonly cells: SortedMap<number, Cell> = sortedMap();
  /** The cell that was used last, which is nearly always the one wanted next. */
  recent: Cell | undefined;
  recentEnd = 0;

  constructor(readonly unit: Granularity) {}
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
      levels: levels.map(({ cells }) => cells.valuesArray().map((cell) => cell.save())),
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
      series.levels.forEach(({ cells }, index) => {
        for (const group of levels[index] ?? []) cells.set(group.key as number, loadCell(group));
      });
      series.fresh = fresh && [loadCell(fresh)];
    }
  }

  dispose(): void {
    for (const { levels, fresh } of this.byKey.values()) {
      for (const cell of [...levels.flatMap(({ cells }) => cells.valuesArray()), ...(fresh ?? [])]) cell.dispose();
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
        level.recent = undefined;
        level.cells.editRange(Number.NEGATIVE_INFINITY, ends[index] as number, false, (_, cell) => {
          cell.dispose();
          return { delete: true };
        });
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
    if (level.recent && time >= (level.recent.key as number) && time < level.recentEnd) return level.recent;
    const start = startOf(level.unit, time);
    level.recent = level.cells.get(start) ?? this.newCell(start);
    level.recentEnd = startOf(level.unit, time, 1);
    level.cells.set(start, level.recent);
    return level.recent;
  }

  private rollUp(series: Series): void {
    const fresh = series.fresh?.[0];
    if (!fresh) return;
    series.fresh = undefined;
    for (const level of fresh.rows > 0 ? series.levels : []) {
      try {
        this.code.merge?.(this.cellAt(level, fresh.key as number), fresh);
      } catch (error) {
        this.host.report(error);
      }
    }
    fresh.dispose();
  }
}
