import { ArgumentError, type Condition, messageOf, type Row, type WindowSetupContext } from '../../../sdk/index.js';
import { Deque } from '../collections.js';

/** Conditions may come from events, so there is no end to their number. */
const MOST_COMPILED = 64;

/** Gives a maker of fresh conditions for a text, or blames the argument `condition`. */
export type Compiler = (text: string | null) => () => Condition;

export function compilerFor(site: WindowSetupContext): Compiler {
  const compiled = new Map<string, () => Condition>();
  const compile: Compiler = (text) => {
    if (text === null) throw new ArgumentError('condition', 'is null');
    try {
      const create = compiled.get(text) ?? site.compile(text);
      if (compiled.size === MOST_COMPILED) compiled.clear();
      compiled.set(text, create);
      return create;
    } catch (error) {
      throw new ArgumentError('condition', `is not valid: ${messageOf(error)}`);
    }
  };
  if (typeof site.constants.condition === 'string') compile(site.constants.condition);
  return compile;
}

export interface SavedRows {
  readonly text: string | null;
  readonly rows: readonly Row[];
}

/** Rows, oldest first, and a condition whose aggregates cover them. */
export class HeldRows {
  private readonly create: () => Condition;
  private rows = new Deque<Row>();
  /** Built from the rows when it is next needed. */
  private condition: Condition | undefined = undefined;
  /** Still true after an error, which may have left the condition half changed. */
  private changing = false;

  constructor(
    readonly text: string | null,
    compile: Compiler,
    rows: readonly Row[] = [],
  ) {
    this.create = compile(text);
    for (const row of rows) this.rows.push(row);
  }

  get size(): number {
    return this.rows.size;
  }

  /** Adds a row and tests the condition. If that throws, the row is not added. */
  admit(row: Row): boolean {
    const condition = this.borrowCondition();
    condition.add(row);
    const holds = condition.test(row, this.rows.first ?? row, row);
    this.rows.push(row);
    this.changing = false;
    return holds;
  }

  /** Takes out the oldest rows until the condition holds or none is left. If that throws, the newest is taken out. */
  shed(leave: (row: Row) => void): void {
    const condition = this.borrowCondition();
    const { rows } = this;
    try {
      for (let oldest = rows.first; oldest !== undefined; oldest = rows.first) {
        condition.remove(oldest);
        rows.dropFirst();
        leave(oldest);
        const { first, last } = rows;
        if (first !== undefined && last !== undefined && condition.test(last, first, last)) break;
      }
    } catch (error) {
      rows.dropLast();
      throw error;
    }
    this.changing = false;
  }

  /** Starts again with these rows, which are not tested. Gives the old ones. */
  replace(rows: readonly Row[]): Row[] {
    const old = this.rows.toArray();
    this.rows = new Deque();
    for (const row of rows) this.rows.push(row);
    this.release();
    return old;
  }

  release(): void {
    this.condition?.release();
    this.condition = undefined;
  }

  save(): SavedRows {
    return { text: this.text, rows: this.rows.toArray() };
  }

  /** The caller clears `changing` once nothing more can throw. */
  private borrowCondition(): Condition {
    if (this.changing) this.release();
    this.changing = true;
    if (this.condition !== undefined) return this.condition;
    this.condition = this.create();
    for (const row of this.rows.toArray()) this.condition.add(row);
    return this.condition;
  }
}
