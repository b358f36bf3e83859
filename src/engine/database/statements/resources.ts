import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readFiles, readManifest } from '../../../catalog/bundle/format.js';
import { reasonOf } from '../../../catalog/file-errors.js';
import { guessOrList } from '../../../catalog/suggest.js';
import type { Name } from '../../../languages/shared/token.js';
import type { AddResource } from '../../../languages/sql/index.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { messageOf, ValueError } from '../../../sdk/index.js';
import { membersOf } from '../archive.js';
import { OUTSIDE } from '../files/listing.js';
import { parsePartition } from '../files/partitions.js';
import { done, type Result, type Task } from '../task.js';
import { writeDurably } from '../warehouse/durable.js';
import { named, type State, type StoredResource, without } from '../warehouse/state.js';
import { unknownTable } from './insert.js';

export function resourceNames(using: readonly Name[], task: Task): string[] {
  const { resources } = task.transaction.state;
  const known = resources.map(({ name }) => name);
  return mapAll(using, ({ text, span }) => {
    const resource = named(resources, text);
    if (resource) return resource.name;
    const hint =
      guessOrList(text, known, 'The resources are') ?? 'Add it first, with ADD BUNDLE, FILE, ARCHIVE or TABLE.';
    return refuse('unknown-resource', `There is no resource "${text}"`, span, hint);
  });
}

export async function addResource(statement: AddResource, task: Task): Promise<Result> {
  const { resource: kind, alias, comment, force } = statement;
  const name = alias?.text ?? (kind === 'table' ? statement.name.text : path.basename(statement.name.text));
  const { span } = alias ?? statement.name;
  if (/[/,]|^$/.test(name))
    refuse('resource-name', "A resource's name cannot be empty, or hold a slash or a comma", span);
  const requireFree = ({ resources }: State): void => {
    if (!force && named(resources, name))
      refuse('duplicate-resource', `There is a resource "${name}" already`, span, 'Add -f to replace it.');
  };
  requireFree(task.transaction.state);
  const resource: StoredResource =
    kind === 'table'
      ? { name, kind, comment, ...(await tablePart(statement, task)) }
      : { name, kind, comment, file: keepFile(statement, name, task) };
  task.transaction.commit((state) => {
    requireFree(state);
    return { ...state, resources: [...without(state.resources, name), resource] };
  });
  return done(`Added the ${kind} ${name}`);
}

async function tablePart({ name, partition }: AddResource, task: Task) {
  const table = (await task.tables.find({ text: name.text, isPath: false })) ?? unknownTable(name, task);
  const pairs = mapAll(partition, ({ name: { text, span }, value }) => {
    const field = named(table.fields, text) ?? refuse('unknown-column', `${table.name} has no column "${text}"`, span);
    try {
      parsePartition([field], [value]);
    } catch (error) {
      refuse('partition-value', messageOf(error), span);
    }
    return [field.name, value] as const;
  });
  return { table: table.name, partition: pairs };
}

/** Copies a file into the warehouse, once it is known to be what the statement says. */
function keepFile({ resource: kind, name: { text, span } }: AddResource, label: string, task: Task): string {
  const original = path.resolve(text);
  if (!task.session.permits(original)) refuse('outside', `Cannot add ${text}: ${OUTSIDE}`, span);
  let bytes: Buffer;
  try {
    bytes = readFileSync(original);
    if (kind === 'bundle') readFiles(original, readManifest(original));
    if (kind === 'archive') membersOf(bytes);
  } catch (error) {
    const isUnpacking =
      kind === 'archive' && !(error instanceof ValueError || (error instanceof Error && 'syscall' in error));
    refuse(
      'resource',
      `Cannot add ${text}: ${isUnpacking ? 'it is not a whole zip or tar archive' : reasonOf(error)}`,
      span,
    );
  }
  if (task.scope.isRehearsal) return original;
  const copy = task.transaction.newFile(label, '');
  task.session.warehouse.guarded(() => writeDurably(copy, bytes));
  return path.basename(copy);
}

export function dropResource(name: Name, ifExists: boolean, task: Task): Result {
  if (ifExists && !named(task.transaction.state.resources, name.text))
    return done(`There is no resource ${name.text} to drop`);
  const [own = ''] = resourceNames([name], task);
  task.transaction.commit((state) => {
    const users = [
      ...task.scope.temporaryFunctions,
      ...state.functions,
      ...state.tables.map((table) => ({ name: table.name, using: table.format.using })),
    ];
    const user = users.find(({ using }) => using.some((each) => each.toLowerCase() === own.toLowerCase()));
    if (user)
      refuse('resource-in-use', `${user.name} uses the resource "${own}"`, name.span, `Drop ${user.name} first.`);
    return { ...state, resources: without(state.resources, own) };
  });
  return done(`Dropped the resource ${own}`);
}
