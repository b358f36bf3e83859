import { didYouMean, guessOrList, listed } from '../../../catalog/suggest.js';
import type { CallRow } from '../../../plan/call.js';
import { type AggregateCall, column, type Expr } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import type { Field, IndexedField } from '../../../sdk/index.js';
import type { Call, Name, Reference } from '../syntax/tree.js';
import type { Environment } from './environment.js';

/** A set of attributes that an expression can name: a stream, a side of a join, a step of a pattern. */
export interface Relation {
  /** Such as `Stream Trades`. */
  readonly title: string;
  /** What may stand before the dot. Messages use the first. */
  readonly qualifiers: readonly string[];
  readonly fields: readonly Field[];
  /** `position` is what stood in brackets after the qualifier. */
  read(field: IndexedField, position: number | undefined): Expr;
  /** The time of an event that a pattern has bound, null if there is none. Only such relations take a position. */
  time?(position: number | undefined): Expr;
}

export interface Aggregator {
  /** What the arguments of aggregates see. */
  readonly arguments: Scope;
  /** Gives the expression that stands for the call's result. */
  add(call: AggregateCall, syntax: Call): Expr;
}

/** What the names in an expression mean. */
export interface Scope {
  readonly env: Environment;
  /** Where bare names are found, and what `*` stands for. */
  readonly row: readonly Relation[];
  /** Reached by their qualifiers only. */
  readonly others?: readonly Relation[];
  /** Selected columns, which hide the row's attributes. */
  readonly selected?: Relation;
  /** The names that the select list gives, where they cannot be read. Only messages use them. */
  readonly aliases?: readonly string[];
  /** Where aggregates go, or the name of the place that cannot have any, such as `a filter`. */
  readonly aggregator: Aggregator | string;
}

export interface Resolved {
  readonly value: Expr;
  /** The attribute, if it is one of the scope's row. */
  readonly field: IndexedField | undefined;
}

type Description = Pick<Relation, 'title' | 'qualifiers' | 'fields'>;

/** Attributes that are the row's columns from `offset` on. */
export function columnRelation(description: Description, offset = 0): Relation {
  return { ...description, read: ({ index, type }) => column(offset + index, type) };
}

/** The columns of a row that a search is trying. */
export function storedRelation(description: Description): Relation {
  return { ...description, read: ({ index, type }) => ({ kind: 'stored', type, index }) };
}

export function indexed(fields: readonly Field[], offset = 0): IndexedField[] {
  return fields.map(({ name, type }, index) => ({ name, type, index: offset + index }));
}

/** Every call site holds its row's fields, so they are listed once for each row. */
const rowFields = new WeakMap<readonly Relation[], readonly IndexedField[]>();

export function rowOf({ row }: Scope): CallRow {
  const fields = rowFields.get(row) ?? indexed(row.flatMap((relation) => relation.fields));
  rowFields.set(row, fields);
  return {
    fields,
    values: () => row.flatMap((relation) => indexed(relation.fields).map((field) => relation.read(field, undefined))),
  };
}

/** Every attribute of the row, in order: the meaning of `*`. */
export function allAttributes(scope: Scope): (Resolved & { readonly field: IndexedField })[] {
  const { fields, values } = rowOf(scope);
  return values().flatMap((value, index) => {
    const field = fields[index];
    return field ? [{ value, field }] : [];
  });
}

export function resolve(scope: Scope, { qualifier, position, name }: Reference): Resolved {
  const relation = qualifier ? relationNamed(scope, qualifier, position) : relationWith(scope, name);
  const field = fieldNamed(relation, name);
  const place = scope.row.indexOf(relation);
  const offset = scope.row.slice(0, place).reduce((sum, { fields }) => sum + fields.length, 0);
  return {
    value: relation.read(field, position),
    field: place < 0 ? undefined : { ...field, index: offset + field.index },
  };
}

export function fieldNamed({ title, fields }: Pick<Relation, 'title' | 'fields'>, name: Name): IndexedField {
  const index = fields.findIndex((field) => field.name === name.text);
  const field = fields[index];
  if (field) return { name: field.name, type: field.type, index };
  const hint = guessOrList(name.text, namesOf(fields), 'Its attributes are');
  refuse('unknown-attribute', `${title} has no attribute "${name.text}"`, name.span, hint);
}

export function relationsNamed({ row, others = [] }: Scope, qualifier: string): Relation[] {
  const named = (relations: readonly Relation[]) =>
    relations.filter(({ qualifiers }) => qualifiers.includes(qualifier));
  return named(others).length > 0 ? named(others) : named(row);
}

export function relationNamed(scope: Scope, { text, span }: Name, position: number | undefined): Relation {
  const [relation, namesake] = relationsNamed(scope, text);
  if (!relation) {
    const known = [...scope.row, ...(scope.others ?? [])].flatMap(({ qualifiers }) => qualifiers.slice(0, 1));
    const hint = guessOrList(text, known, 'Before the dot, you can write') ?? 'Write the attribute by itself.';
    refuse('unknown-qualifier', `"${text}" names nothing that can be read here`, span, hint);
  }
  if (namesake)
    refuse('ambiguous-name', `"${text}" names more than one step`, span, `Name the steps, as in: a=${text}.`);
  if (position !== undefined && !relation.time) {
    refuse('invalid-position', `"${text}" is not a step of a pattern, so it takes no position in brackets`, span);
  }
  return relation;
}

function has(name: Name): (relation: Relation) => boolean {
  return ({ fields }) => fields.some((field) => field.name === name.text);
}

function relationWith(scope: Scope, name: Name): Relation {
  if (scope.selected && has(name)(scope.selected)) return scope.selected;
  const owners = scope.row.filter(has(name));
  const [owner] = owners;
  if (!owner) {
    const [only, second] = scope.row;
    const subject = only && !second ? `${only.title} has no` : 'There is no';
    refuse('unknown-attribute', `${subject} attribute "${name.text}"`, name.span, unknownAttributeHint(scope, name));
  }
  if (owners.length === 1) return owner;
  const choices = owners.map(({ qualifiers }) => `${qualifiers[0]}.${name.text}`);
  refuse(
    'ambiguous-name',
    `More than one input has an attribute "${name.text}"`,
    name.span,
    `Write ${choices.join(' or ')}.`,
  );
}

function unknownAttributeHint(scope: Scope, name: Name): string | undefined {
  const { text } = name;
  const [relation] = relationsNamed(scope, text);
  if (relation) return `Name one of its attributes, as in: ${text}.${relation.fields[0]?.name}.`;
  const other = scope.others?.find(has(name));
  if (other) return `Did you mean ${other.qualifiers[0]}.${text}?`;

  const known = [...new Set([...scope.row, scope.selected].flatMap((each) => namesOf(each?.fields ?? [])))];
  const guess = didYouMean(text, known);
  if (guess) return guess;
  if (scope.aliases?.includes(text)) {
    return 'Only "having" and "order by" see a name given with "as". Repeat its expression here.';
  }
  if (scope.env.catalog.find(['scalar', 'aggregate'], text).length > 0)
    return `To call the function, write ${text}(…).`;
  const quoting = `For the text, write '${text}'.`;
  return known.length > 0 ? `The attributes are ${listed(known)}. ${quoting}` : quoting;
}

function namesOf(fields: readonly Field[]): string[] {
  return fields.map(({ name }) => name);
}
