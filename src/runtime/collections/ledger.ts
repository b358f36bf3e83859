import { Bucket, Link } from './buckets.js';

export type SavedLedger<S> = readonly (readonly [item: S, tickets: readonly number[]])[];

/** An item's place among all of them. */
class Line<T> extends Link<T> {
  /** Its place among the items of each row that it stands on. */
  places: readonly Link<Line<T>>[] = [];
}

/** Items that stand on rows of windows, in order. An item goes when any of its rows does, as a joined pair does. */
export class Ledger<T> {
  size = 0;
  private lines = new Bucket<T>(null);
  private readonly byTicket = new Map<number, Bucket<Line<T>>>();

  record(item: T, tickets: readonly number[]): void {
    const line = this.lines.append(new Line(item, 0, this.lines));
    line.places = tickets.map((ticket) => this.linesOn(ticket).add(line, ticket));
    this.size++;
  }

  /** Strikes out the items that stand on this row, oldest first, telling `gone` of each. */
  strike(ticket: number, gone: (item: T) => void): void {
    const onRow = this.byTicket.get(ticket);
    while (onRow?.first) {
      const line = onRow.first.item;
      this.lines.remove(line);
      this.size--;
      for (const place of line.places) {
        place.bucket.remove(place);
        if (place.bucket.first === null) this.byTicket.delete(place.ticket);
      }
      gone(line.item);
    }
  }

  items(): T[] {
    return this.lines.links().map((line) => line.item);
  }

  clear(): void {
    if (this.size === 0) return;
    this.size = 0;
    this.lines = new Bucket(null);
    this.byTicket.clear();
  }

  save<S>(saveItem: (item: T) => S): SavedLedger<S> {
    const lines = this.lines.links() as Line<T>[];
    return lines.map(({ item, places }) => [saveItem(item), places.map((place) => place.ticket)]);
  }

  load<S>(saved: SavedLedger<S>, loadItem: (saved: S) => T): void {
    for (const [item, tickets] of saved) this.record(loadItem(item), tickets);
  }

  private linesOn(ticket: number): Bucket<Line<T>> {
    let lines = this.byTicket.get(ticket);
    if (lines === undefined) {
      lines = new Bucket(ticket);
      this.byTicket.set(ticket, lines);
    }
    return lines;
  }
}
