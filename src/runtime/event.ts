import type { Row } from '../sdk/index.js';

/** A row that has to wait somewhere. On the direct path, attributes are local variables and none of these is made. */
export class Event implements Row {
  constructor(
    public time: number,
    public values: unknown[],
    readonly expired: boolean = false,
    /** Names the row for as long as it is in a window. */
    public ticket: number = 0,
    /** False for a row that is shown but must not enter aggregates. */
    readonly counts: boolean = true,
  ) {}
}

/** A row as a window policy holds it. */
export class WindowRow extends Event {
  /** Until it is counted it must match no other row's, as a policy may show it as expired all the same. */
  override ticket = -1;
  inside = false;
  /** Whether the operators after the window count it. A reset ends that, though the row stays inside. */
  counted = false;
  memo: unknown = null;
  older: WindowRow | undefined = undefined;
  newer: WindowRow | undefined = undefined;
}

export const isInside = (value: unknown): value is WindowRow => value instanceof WindowRow && value.inside;

/** A selected row on its way through sorting and rate limits. */
export class OutputRow extends Event {
  constructor(
    time: number,
    values: unknown[],
    expired: boolean,
    /** The `keyOf` its group. */
    readonly group: unknown = null,
    readonly sortKeys: readonly unknown[] | null = null,
    /** The tickets of the windows' rows that it stands on. */
    readonly tickets: readonly number[] | null = null,
  ) {
    super(time, values, expired);
  }
}
