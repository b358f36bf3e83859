import type { JoinCondition } from '../../plan/relational/conditions.js';
import type { RelationOf } from '../../plan/relational/relation.js';
import { ValueError } from '../../sdk/index.js';
import { type Code, js, type Part, when } from '../code.js';
import { emitTest, type Inputs } from '../expression.js';
import { findKey } from './find-key.js';
import { type Position, type Unit, withColumns } from './unit.js';

export interface ProbeSite {
  readonly join: RelationOf<'join'>;
  readonly condition: JoinCondition;
  /** The variable that holds the `JoinTable`. */
  readonly table: Code;
  /** The table's row that is being tried. Its variable is -1 while there is none. */
  readonly position: Position;
  /** Statements to run once, before the loop. */
  readonly declarations: Part[];
}

function refuseSecondRow(): never {
  throw new ValueError('A subquery that stands for one value gave more than one row');
}

/** Looks a row up in a join's table. The code of `then` is written once, whatever the type of the join. */
export function probe(site: ProbeSite, row: Inputs, unit: Unit, then: (row: Inputs) => Part): Part {
  const { join, condition, table, position, declarations } = site;
  const { module } = unit;
  const partner = position.row;
  const [first, next, id, found] = ['first', 'next', 'id', 'found'].map((hint) => module.name(hint)) as [
    Code,
    Code,
    Code,
    Code,
  ];
  const stored = unit.open(position);
  const key = findKey(
    js`${table}.index`,
    condition.keys.map(({ left }) => left),
    row,
    unit,
  );
  declarations.push(stored.declare, key.declare, js`const ${first} = ${table}.first, ${next} = ${table}.next;`);

  const pair = withColumns(row, position.columns, stored.values);
  const tests = condition.rest.map((each) => emitTest(each, pair, unit));
  const start = [
    js`const ${id} = ${key.id};`,
    when(
      [js`${id} >= 0`, ...condition.guards.map((each) => emitTest(each, row, unit))],
      js`${partner} = ${first}[${id}];`,
    ),
  ];
  const eachPartner = (body: Part): Code => js`for (; ${partner} >= 0; ${partner} = ${next}[${partner}]) {
    work++;
    ${when(tests, body)}
  }`;
  const matched = (join.type === 'right' || join.type === 'full') && js`${table}.matched[${partner}] = 1;`;
  const orNulls = (): Inputs =>
    withColumns(
      row,
      position.columns,
      stored.values.map((value) => js`(${partner} < 0 ? null : ${value})`),
    );

  switch (join.type) {
    case 'inner':
    case 'right':
      return [start, eachPartner([matched, then(pair)])];
    case 'left':
    case 'full':
      // After the last partner comes one more turn, with nulls, which is skipped if there was a partner.
      return js`${start}
      for (let ${found} = false; ${partner} >= 0 || !${found}; ${partner} = ${partner} < 0 ? -1 : ${next}[${partner}]) {
        work++;
        if (${partner} >= 0) {
          ${tests.map((test) => js`if (!(${test})) continue;`)}
          ${matched}
        }
        ${found} = true;
        ${then(orNulls())}
      }`;
    case 'single':
      return [
        start,
        js`let ${found} = -1;`,
        eachPartner(js`${found} = ${found} < 0 ? ${partner} : ${module.bind(refuseSecondRow)}();`),
        js`${partner} = ${found};`,
        then(orNulls()),
        js`${partner} = -1;`,
      ];
    default: {
      const search = [start, eachPartner(js`break;`), js`const ${found} = ${partner} >= 0;`, js`${partner} = -1;`];
      if (join.mark) return [search, then(withColumns(row, [join.mark], [found]))];
      return [search, when([join.type === 'semi' ? found : js`!${found}`], then(row))];
    }
  }
}
