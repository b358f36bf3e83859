import { type BothSides, JoinIndex, joinMemo } from '../runtime/collections/join-index.js';
import { JoinRows } from '../runtime/collections/join-rows.js';
import type { MemoCodec } from '../runtime/state/state.js';
import type { Field } from '../sdk/index.js';
import { type Code, identifier, js, type Part } from './code.js';
import { holdsObjects, type Reads, type Row, TIME } from './consumer.js';
import type { Key } from './keys.js';
import type { Scope } from './scope.js';
import type { Visit } from './tables/search.js';

type Side = 'left' | 'right';

export interface KeptSide {
  readonly fields: readonly Field[];
  readonly stored: Reads;
}

/** Writes the code that keeps the rows of a join's windows by key. All of it finds a key's rows through the variable `heads`. */
export class JoinIndexCode {
  private readonly rows: BothSides<JoinRows>;
  private readonly state: Code;

  constructor(
    private readonly sides: BothSides<KeptSide>,
    keyParts: number,
    private readonly scope: Scope,
  ) {
    const { module } = scope.build;
    const rowsOf = ({ stored }: KeptSide): JoinRows => new JoinRows([...stored].filter((column) => column !== TIME));
    this.rows = { left: rowsOf(sides.left), right: rowsOf(sides.right) };
    this.state = scope.addState(
      'index',
      js`new ${module.bind(JoinIndex)}(${module.bind(this.rows, 'rows')}, ${keyParts}, ${scope.slack})`,
    );
  }

  memo(side: Side): MemoCodec {
    return joinMemo(this.scope.accessor('index'), side, this.rows[side]);
  }

  lookUp(key: Key): Code {
    return js`heads = ${key.lookUp(js`${this.state}.byKey`)};`;
  }

  add(side: Side, key: Key, row: Row): Code {
    const slot = this.scope.build.module.name('slot');
    const columns = [...this.rows[side].columns.keys()];
    return js`heads ??= ${this.state}.create(${key.whole});
      const ${slot} = ${this.bound(side)}.add(heads.${identifier(side)}, ${row.tickets[0]});
      ${columns.map((column) => js`${this.cell(side, column, slot)} = ${row.columns[column]};`)}
      ${row.memo} = ${slot};`;
  }

  remove(side: Side, { memo }: Row): Code {
    const { fields } = this.sides[side];
    const toClear = [...this.rows[side].columns.keys()].filter((column) => holdsObjects(fields[column]));
    return js`if (${memo} !== null) {
      ${toClear.map((column) => js`${this.cell(side, column, memo)} = null;`)}
      if (${this.bound(side)}.remove(${memo})) ${this.state}.vacated();
    }`;
  }

  /** Visits a side's rows of the key, oldest first. */
  walk(side: Side, visit: Visit): Code {
    const { module } = this.scope.build;
    const { columns, next, tickets } = this.rows[side];
    const [head, slot] = [js`heads.${identifier(side)}`, module.name('slot')];
    const after = module.bind(next, `${side}_next`);
    const found = {
      columns: this.sides[side].fields.map((_, column) =>
        columns.has(column) ? this.cell(side, column, slot) : js`undefined`,
      ),
      ticket: js`${module.bind(tickets, `${side}_tickets`)}[${slot}]`,
    };
    return js`if (heads !== undefined) {
      for (let ${slot} = ${after}[${head}]; ${slot} !== ${head}; ${slot} = ${after}[${slot}]) {
        ${visit(found)}
      }
    }`;
  }

  private bound(side: Side): Code {
    return this.scope.build.module.bind(this.rows[side], `${side}_rows`);
  }

  private cell(side: Side, column: number, slot: Part): Code {
    return js`${this.scope.build.module.bind(this.rows[side].columns.get(column), `${side}_c${column}`)}[${slot}]`;
  }
}
