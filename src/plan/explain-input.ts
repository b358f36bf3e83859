import type { AppPlan } from './app.js';
import { activeSides } from './expiry.js';
import { type Expr, nodesOf } from './expression.js';
import type { PatternInput } from './pattern.js';
import type { JoinInput, Step, StreamInput, WindowPlan } from './query.js';
import { conjunctsOf, type Search, searchPartials, searchShared, searchSide, storedNodes } from './search.js';
import { type Names, spell, spellAll, spellCall, storedNames } from './spell.js';

/** The lines that describe an input, and the names of the columns that it gives. */
export interface Explained {
  readonly lines: readonly string[];
  readonly columns: readonly string[];
}

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export function attributesOf(app: AppPlan, source: string): string[] {
  return (app.streams.get(source) ?? app.windows.get(source))?.fields.map(({ name }) => name) ?? [];
}

export function explainWindow({ call, shape }: WindowPlan, names: Names): string {
  return `window ${spellCall(call, names)}: ${shape ? `a compiled ${shape.kind}` : 'run by its policy'}`;
}

export function explainStream({ source, before, window, after }: StreamInput, app: AppPlan): Explained {
  const columns = attributesOf(app, source);
  const names = { app, columns };
  const explainStep = (step: Step): string[] => {
    if (step.kind === 'filter')
      return [`filter ${spell(step.condition, names)}`, ...explainTableTests([step.condition], names)];
    const added =
      step.kind === 'compute'
        ? step.values.map((value) => spell(value, names))
        : step.call.outputs.map(({ name }) => name);
    columns.push(...added);
    if (step.kind === 'compute') return [`compute ${added.join(', ')}, once for each row`];
    return [`process ${spellCall(step.call, names)}${added.length > 0 ? `, adding ${added.join(', ')}` : ''}`];
  };
  const lines = [
    `from ${source}`,
    ...before.flatMap(explainStep),
    ...(window ? [explainWindow(window, names)] : []),
    ...after.flatMap(explainStep),
  ];
  return { lines, columns };
}

export function explainJoin(join: JoinInput, app: AppPlan): Explained {
  const { left, right, on } = join;
  const labels = left.input.source === right.input.source ? ['left', 'right'] : [left.input.source, right.input.source];
  const columns = [left, right].flatMap(({ input }, index) =>
    input.fields.map(({ name }) => `${labels[index]}.${name}`),
  );
  const active = activeSides(join);
  const lines = [left, right].flatMap((side, index) => {
    const { input } = side;
    const other = side === left ? right : left;
    const names = { app, columns, stored: storedNames(app, input.source) };
    const own =
      input.kind === 'stream'
        ? explainStream(input, app).lines
        : [`from ${input.source}`, ...(input.filter ? [`filter ${spell(input.filter, names)}`] : [])];
    const holdsRows = input.kind !== 'stream' || input.window !== undefined;
    const search =
      active.includes(other) && holdsRows
        ? [`each event of ${labels[1 - index]} ${explainSearch(searchSide(app, join, side), names, 'rows')}`]
        : [];
    return [own[0] ?? '', ...indented([...own.slice(1), ...search])];
  });
  const kind =
    left.outer && right.outer ? 'full outer' : left.outer ? 'left outer' : right.outer ? 'right outer' : 'inner';
  return { lines: [`${kind} join${on ? ` on ${spell(on, { app, columns })}` : ''}`, ...indented(lines)], columns };
}

export function explainPattern(pattern: PatternInput, app: AppPlan): Explained {
  const operands = pattern.steps.flatMap((step) => [...step.operands]);
  const slots = pattern.slots.map((name, slot) => {
    const source = operands.find((operand) => operand.kind === 'event' && operand.slot === slot)?.source ?? '';
    return { name, columns: attributesOf(app, source) };
  });
  const steps = pattern.steps.flatMap((step, index) =>
    step.operands.map((operand, position) => {
      const names = { app, columns: attributesOf(app, operand.source), slots };
      const counted = step.kind === 'count' && (step.min !== 1 || step.max !== 1);
      const search = searchPartials(pattern, index, operand);
      const compares =
        !pattern.contiguous && operand.filter && nodesOf(operand.filter).some((node) => node.kind === 'bound');
      return [
        position === 0 ? `${index + 1}. ` : `   ${step.kind} `,
        operand.kind === 'event' ? `${slots[operand.slot]?.name} = ` : 'not ',
        operand.source,
        operand.filter ? `[${spell(operand.filter, names)}]` : '',
        counted ? `<${step.min}:${Number.isFinite(step.max) ? step.max : ''}>` : '',
        operand.kind === 'absence' && operand.duration !== undefined ? ` for ${operand.duration} ms` : '',
        compares ? `: each event ${explainSearch(search, names, 'partial matches')}` : '',
      ].join('');
    }),
  );
  const repeats = pattern.repeats.map(
    ({ first, last }) => `every: ${first === last ? `step ${first + 1}` : `steps ${first + 1} to ${last + 1}`}`,
  );
  const head = `${pattern.contiguous ? 'sequence' : 'pattern'}${pattern.within === undefined ? '' : ` within ${pattern.within} ms`}`;
  return {
    lines: [head, ...indented([...steps, ...repeats])],
    columns: pattern.captures.map((capture) => spell(capture, { app, columns: [], slots })),
  };
}

function explainSearch({ keys, range, unique, pushdown }: Search, names: Names, what: string): string {
  if (pushdown) {
    const asked = pushdown.conditions.map((condition) => spell(condition, names)).join(' and ');
    return asked
      ? `asks the store for the rows where ${asked}`
      : 'fetches all rows, as the store can test no condition';
  }
  const stored = spellAll(
    keys.map((key) => key.stored),
    names,
  );
  if (keys.length > 0) return `looks up ${stored} in ${unique ? 'the primary key' : 'a hash index'}`;
  if (range) return `looks up a range of ${names.stored?.[range.column]} in an ordered index`;
  return `scans all ${what}, as no equality can use an index`;
}

/** How a condition over `stored` nodes finds its rows. */
export function explainTableSearch(table: string, condition: Expr, names: Names): string {
  const search = searchShared(names.app, table, conjunctsOf(condition), storedNodes, true);
  return explainSearch(search, { ...names, stored: storedNames(names.app, table) }, 'rows');
}

export function explainTableTests(exprs: readonly Expr[], names: Names): string[] {
  return indented(
    exprs
      .flatMap(nodesOf)
      .flatMap((node) =>
        node.kind === 'exists' ? [`"in ${node.table}" ${explainTableSearch(node.table, node.condition, names)}`] : [],
      ),
  );
}
