import type { Condition, Row } from '../sdk/index.js';
import type { Contribution, Group } from './aggregation/aggregators.js';
import type { Receipt } from './aggregation/groups.js';

export interface ConditionCode {
  add(group: Group, row: Row, ticket: number, heldRows: () => Contribution[]): Receipt;
  holds(group: Group, row: Row, first: Row, last: Row): boolean;
  close(group: Group): void;
}

/** A window policy's condition, with one group of aggregates over the rows that the policy has added. */
export class CompiledCondition implements Condition {
  private readonly receipts = new Map<Row, Receipt>();
  private readonly heldRows = (): Receipt[] => [...this.receipts.values()];
  private nextTicket = 0;

  constructor(
    private readonly code: ConditionCode,
    private readonly group: Group,
  ) {}

  add(row: Row): void {
    this.receipts.set(row, this.code.add(this.group, row, this.nextTicket++, this.heldRows));
  }

  remove(row: Row): void {
    const receipt = this.receipts.get(row);
    if (!receipt) return;
    this.receipts.delete(row);
    if (--this.group.rows === 0) this.code.close(this.group);
    else this.group.aggregators.remove(receipt, this.heldRows);
  }

  test(row: Row, first: Row, last: Row): boolean {
    return this.code.holds(this.group, row, first, last);
  }

  release(): void {
    this.group.dispose();
  }
}
