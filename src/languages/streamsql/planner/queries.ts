import { guessOrList } from '../../../catalog/suggest.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Action } from '../../../plan/query.js';
import type { Name } from '../../shared/token.js';
import type { Reading, Select, StreamExpression } from '../syntax/tree.js';
import type { AppBuilder } from './app.js';
import { fitted } from './expressions.js';
import { type Input, planStream, type Source } from './inputs.js';
import { planJoin, planPattern } from './joins.js';
import { type Arrange, planSelection, type Selected } from './selection.js';

export function selectAll(reading: Reading): Select {
  const { text, span } = reading.source;
  const targets = [{ kind: 'star', qualifier: undefined, span } as const];
  return { kind: 'select', targets, from: { kind: 'one', reading }, text: `select * from ${text}`, span };
}

export function asSelect(source: StreamExpression): Select {
  return source.kind === 'select' ? source : selectAll({ source, window: undefined, alias: undefined });
}

/** `act` runs after `arrange`. */
export function addQuery(app: AppBuilder, select: Select, arrange: Arrange, act: () => Action): void {
  const { input, sources } = planFrom(app, select);
  const selection = planSelection(app.env, select, input, arrange);
  const action = act();
  // Saved state must stop fitting when a named window changes.
  const windows = sources.flatMap(({ window }) => (window && !select.text.includes(window.text) ? [window.text] : []));
  const text = [select.text, ...windows.map((each) => `[ ${each} ]`)].join(' ');
  const { span } = select;
  app.add(
    {
      kind: 'query',
      name: undefined,
      text,
      span,
      input: input.plan,
      selection,
      rate: undefined,
      events: 'current',
      action,
    },
    input.partition ?? [],
  );
}

export function planInto(app: AppBuilder, query: StreamExpression, target: Name): void {
  const stream = app.lookUp('stream', target);
  if (stream.role === 'input')
    refuse('invalid-target', `${target.text} is an input stream, which no statement can write to`, target.span);
  if (query.kind === 'union') {
    for (const operand of query.operands) planInto(app, operand, target);
    return;
  }
  const arrange: Arrange = (selected) => {
    const byName = named(selected);
    stream.fields ??= [...byName].map(([name, { value }]) => ({ name, type: value.type }));
    const names = stream.fields.map(({ name }) => name);
    for (const [name, { span }] of byName) {
      if (!names.includes(name))
        refuse(
          'unknown-field',
          `${target.text} has no field "${name}"`,
          span,
          guessOrList(name, names, 'Its fields are'),
        );
    }
    return mapAll(stream.fields, (field) => {
      const value = byName.get(field.name);
      if (!value) refuse('missing-field', `${target.text} has a field "${field.name}", which this lacks`, query.span);
      return { name: field.name, value: fitted(value, field) };
    });
  };
  addQuery(app, asSelect(query), arrange, () => ({ kind: 'insert', target: target.text }));
}

function named(selected: readonly Selected[]): Map<string, Selected> {
  const byName = new Map<string, Selected>();
  mapAll(selected, (each) => {
    const { name, span } = each;
    if (name === undefined) refuse('missing-name', 'This value needs a name', span, 'Add AS and a name.');
    if (byName.has(name)) refuse('duplicate-field', `Two fields are named "${name}"`, span, 'Rename one with AS.');
    byName.set(name, each);
  });
  return byName;
}

function planFrom(app: AppBuilder, select: Select): { input: Input; sources: readonly Source[] } {
  const { from } = select;
  if (from.kind === 'one') {
    const source = sourceOf(app, from.reading);
    return { input: planStream(app, source, select), sources: [source] };
  }
  if (from.kind === 'pattern') {
    const sources = mapAll(from.steps, (step) => sourceOf(app, step));
    return { input: planPattern(app, sources, from.within, select), sources };
  }
  const sources = mapAll([from.left, from.right], (side) => sourceOf(app, side, true)) as [Source, Source];
  return { input: planJoin(app, ...sources, from.outer, select), sources };
}

function sourceOf(app: AppBuilder, { source, window, alias }: Reading, mayBeTable = false): Source {
  const name = source.kind === 'name' ? source : app.innerStream(source);
  if (source.kind !== 'name') planInto(app, source, name);
  const isTable = mayBeTable && app.kindOf(name.text) === 'table';
  return {
    name: name.text,
    qualifier: (alias ?? name).text,
    fields: isTable ? app.lookUp('table', name).plan.fields : app.fieldsOf(name),
    window: !window || 'dimension' in window ? window : app.lookUp('window', window).spec,
  };
}
