import { KeyMap } from './key-map.js';

/** An item's place in a bucket. */
export class Link<T> {
  previous: Link<T> | null = null;
  next: Link<T> | null = null;

  constructor(
    readonly item: T,
    /** Grows with the order in which items came. */
    readonly ticket: number,
    public bucket: Bucket<T>,
  ) {}
}

/** The items that share a key, in a list that generated code walks and from which any can be taken at once. */
export class Bucket<T> {
  first: Link<T> | null = null;
  private last: Link<T> | null = null;
  private shuffled = false;

  constructor(readonly key: unknown) {}

  add(item: T, ticket: number): Link<T> {
    return this.append(new Link(item, ticket, this));
  }

  append<L extends Link<T>>(link: L): L {
    const { last } = this;
    link.bucket = this;
    link.previous = last;
    link.next = null;
    this.last = link;
    if (last === null) this.first = link;
    else {
      last.next = link;
      if (last.ticket > link.ticket) this.shuffled = true;
    }
    return link;
  }

  remove(link: Link<T>): void {
    const { previous, next } = link;
    if (previous === null) this.first = next;
    else previous.next = next;
    if (next === null) this.last = previous;
    else next.previous = previous;
    // A dead link in the old generation would otherwise keep all younger ones alive through a minor collection.
    link.previous = link.next = null;
  }

  /** The first link, once any that an update moved here have been put in order. */
  oldest(): Link<T> | null {
    if (this.shuffled) {
      const links = this.links().sort((a, b) => a.ticket - b.ticket);
      this.first = this.last = null;
      this.shuffled = false;
      for (const link of links) this.append(link);
    }
    return this.first;
  }

  links(): Link<T>[] {
    const links: Link<T>[] = [];
    for (let link = this.first; link !== null; link = link.next) links.push(link);
    return links;
  }
}

/** Buckets by key. */
export class HashIndex<T> {
  readonly byKey: KeyMap<Bucket<T>>;

  constructor(
    parts: number,
    slack: number,
    private readonly Kind: new (key: unknown) => Bucket<T> = Bucket,
  ) {
    this.byKey = new KeyMap(Math.max(parts, 1), slack);
  }

  create(key: unknown): Bucket<T> {
    return this.byKey.add(key, new this.Kind(key));
  }

  obtain(key: unknown): Bucket<T> {
    return this.byKey.get(key) ?? this.create(key);
  }

  remove(link: Link<T>): void {
    const { bucket } = link;
    bucket.remove(link);
    if (bucket.first === null && this.byKey.vacated()) this.byKey.sweep((each) => each.first === null);
  }
}
