import { isPrimitive } from '../../plan/search.js';
import { FIRST_CAPACITY, fieldOf, type Ring, type RingField, type RingLayout } from '../../runtime/ring.js';
import { type Code, commaList, identifier, js, type Part } from '../code.js';
import { type Consumer, holdsObjects, type Reads, type Row, range } from '../consumer.js';
import type { WindowPlace } from './window.js';

export interface RingOptions {
  readonly base: abstract new () => Ring;
  /** The columns to store. */
  readonly reads: Reads;
  /** Whether `keepRows` applies to it. */
  readonly keepsAll: boolean;
  readonly limit: number;
  /** Whether to store, for each row, the time that it expires by. */
  readonly clocked: boolean;
}

/** Writes the code that adds rows to a `Ring` and takes them out. All of it finds the ring in the variable `ring`. */
export class RingCode {
  /** The columns that it stores, which with `keepRows` are more than are read. */
  readonly stored: Reads;
  private readonly fields: readonly RingField[];

  constructor(
    private readonly place: WindowPlace,
    private readonly next: Consumer,
    private readonly options: RingOptions,
  ) {
    const { scope, role, fields } = place;
    const all = scope.holds(role, options.reads, fields.length);
    this.stored = options.keepsAll ? all : options.reads;
    this.fields = [
      ...[...this.stored].sort((a, b) => a - b).map(fieldOf),
      ...(options.clocked ? (['clock'] as const) : []),
      ...(next.memo ? (['memo'] as const) : []),
    ];
  }

  get open(): Code {
    return js`const ring = ${this.place.scope.state(this.place.role)};`;
  }

  /** Declares the ring's class, with further `fields` to set and `methods`, and adds it to the state. */
  declare(fields: Part, methods?: Part): void {
    const { scope, role } = this.place;
    const { module } = scope.build;
    const name = module.name('Window');
    const spare = [...this.stored].filter((column) => !this.options.reads.has(column)).map(fieldOf);
    const isComplex = (column: number): boolean =>
      column >= 0 && !isPrimitive(this.place.fields[column]?.type ?? 'any');
    const complex = [
      ...[...this.stored].filter(isComplex).map(fieldOf),
      ...(this.next.memo ? (['memo'] as const) : []),
    ];
    const layout: RingLayout = { fields: this.fields, spare, complex, limit: this.options.limit, memo: this.next.memo };
    // Growing leaves garbage, which adds up over a million partition keys, so a short window starts at its full size.
    const capacity = layout.limit <= 16 ? layout.limit : FIRST_CAPACITY;
    const blank = js`[${commaList(range(capacity).map(() => 0))}]`;
    module.declare(js`class ${name} extends ${module.bind(this.options.base)} {
      constructor(s) {
        super();
        this.owner = s;
        this.head = this.size = this.firstTicket = 0;
        this.capacity = ${capacity};
        ${this.fields.map((field) => js`this.${identifier(field)} = ${blank};`)}
        ${fields}
      }
      get layout() {
        return ${module.bind(layout, 'layout')};
      }
      ${methods}
    }`);
    scope.addState(role, js`new ${name}(s)`);
  }

  /** Adds a row. Afterwards `slot` is its place. */
  push(row: Row, clock?: Code): Code {
    const { build } = this.place.scope;
    const value = (field: RingField): Code | undefined => {
      if (field === 'time') return build.timestamp(row.time);
      return field === 'clock' ? clock : field === 'memo' ? js`null` : row.columns[Number(field.slice(1))];
    };
    return js`if (ring.size === ring.capacity) ring.grow();
      ${this.slotAt(js`ring.size++`)}
      ${this.fields.map((field) => js`ring.${identifier(field)}[slot] = ${value(field)};`)}`;
  }

  /** Makes `slot` the place of the row that has `offset` rows before it. */
  slotAt(offset: Code): Code {
    return js`let slot = ring.head + ${offset};
      if (slot >= ring.capacity) slot -= ring.capacity;`;
  }

  /** The row at `slot`, which has `offset` rows before it. */
  rowAt(offset: Code): Row {
    return this.row((field) => js`ring.${identifier(field)}[slot]`, js`ring.firstTicket + ${offset}`);
  }

  /** Takes the oldest row out, into variables. */
  shift(): { readonly statements: Code; readonly row: Row } {
    const stored = this.fields.filter((field) => field !== 'clock');
    const toClear = stored.filter(
      (field) => field === 'memo' || holdsObjects(this.place.fields[Number(field.slice(1))]),
    );
    const statements = js`const slot = ring.head;
      const ticket = ring.firstTicket++;
      ${stored.map((field) => js`const ${identifier(field)} = ring.${identifier(field)}[slot];`)}
      ${toClear.map((field) => js`ring.${identifier(field)}[slot] = null;`)}
      ring.head = slot + 1 === ring.capacity ? 0 : slot + 1;
      ring.size--;`;
    return { statements, row: this.row(identifier, js`ticket`) };
  }

  private row(read: (field: RingField) => Code, ticket: Code): Row {
    const stored = (field: RingField): Code | undefined => (this.fields.includes(field) ? read(field) : undefined);
    const columns = this.place.fields.map((_, index) => stored(`c${index}`));
    return {
      time: stored('time') ?? js`undefined`,
      columns,
      memo: stored('memo'),
      tickets: [ticket],
      expired: false,
      alone: false,
    };
  }
}
