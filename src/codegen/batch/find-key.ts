import type { Expr } from '../../plan/expression.js';
import { keyMaker } from '../../runtime/batch/key-index.js';
import { isIntegral } from '../../sdk/index.js';
import { type Code, js, lines } from '../code.js';
import { emit, type Inputs } from '../expression.js';
import type { Unit } from './unit.js';

/** The number that a runtime `KeyIndex` has for a key, or -1. Evaluating it leaves its parts' numbers in `owns`. */
export function findKey(
  index: Code,
  key: readonly Expr[],
  row: Inputs,
  unit: Unit,
): { readonly declare: Code; readonly id: Code; readonly owns: readonly Code[] } {
  const { module } = unit;
  const declarations: Code[] = [];
  const held = (hint: string, value: Code): Code => {
    const name = module.name(hint);
    declarations.push(js`const ${name} = ${value};`);
    return name;
  };
  const owns = key.length > 1 ? key.map(() => module.name('own')) : [];
  declarations.push(...owns.map((own) => js`let ${own} = -1;`));
  const id = key.reduce((before, part, at) => {
    const make = keyMaker(part.type);
    const value = emit(part, row, unit);
    const method = part.type === 'string' ? js`findText` : isIntegral(part.type) ? js`findWhole` : js`find`;
    let own = js`${held('part', js`${index}.parts[${at}]`)}.${method}(${make ? js`${module.bind(make)}(${value})` : value})`;
    const cell = part.type === 'string' && unit.cells.get(value);
    if (cell) {
      const coded = held('coded', js`${index}.codedColumn(${at}, ${cell.array})`);
      own = js`(${coded} === undefined ? ${own} : ${coded}.find(${cell.row}))`;
    }
    if (owns[at]) own = js`(${owns[at]} = ${own})`;
    return at === 0 ? own : js`${held('pairs', js`${index}.pairs[${at - 1}]`)}.find(${before}, ${own})`;
  }, js`0`);
  return { declare: lines(declarations), id, owns };
}
