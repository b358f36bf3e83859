// Turns records into rows, and rows into records.

import { ValueReader } from '../../connectors/values/read.js';
import { fieldMaker } from '../../languages/el/planner/coerce.js';
import { textOf } from '../../library/el/coercions.js';
import {
  bare,
  entriesOf,
  isMap,
  plainValue,
  ScaledDecimal,
  setEntry,
  typeOf,
  type Value,
  valueToJson,
} from '../../library/el/record/index.js';
import {
  describeValue,
  type Field,
  messageOf,
  type NamedRow,
  type Outputer,
  ValueError,
  WHOLE_RECORD,
} from '../../sdk/index.js';

export interface RowLayout {
  readonly fields: readonly Field[];
  rowOf(value: Value): NamedRow;
}

function membersOf(value: Value): [string, Value][] {
  if (isMap(value)) return entriesOf(value);
  if (Array.isArray(value)) return value.map((member, index) => [`${index}`, member]);
  throw new ValueError(`a row needs a map or a list, but the record is of the type ${typeOf(value)}`);
}

/** A format with columns gets those that are declared, or else those of the `first` record. */
export function layoutFor(format: Outputer, declared: readonly Field[] | undefined, first: Value): RowLayout {
  if (declared) return declaredLayout(declared);
  if (format.nested) return { fields: WHOLE_RECORD, rowOf: (value) => ({ '': valueToJson(value) }) };
  const names = new Set(membersOf(first).map(([name]) => name));
  // A line is one field, whatever else the record has.
  const takesAny = format.name === 'lines';
  return {
    fields: [...names].map((name) => ({ name, type: 'any' })),
    rowOf(value) {
      const row: Record<string, unknown> = Object.create(null);
      for (const [name, member] of membersOf(value)) {
        if (!names.has(name) && !takesAny)
          throw new ValueError(
            `the field ${describeValue(name)} is not a column, as the first record lacked it. List the "columns"`,
          );
        row[name] = member instanceof ScaledDecimal ? textOf(member, '') : plainValue(member);
      }
      return row;
    },
  };
}

export function declaredLayout(fields: readonly Field[]): RowLayout {
  const reader = new ValueReader({});
  const columns = fields.map(({ name, type }) => ({ name, convert: reader.json(type) }));
  return {
    fields,
    rowOf(value) {
      const members = new Map(membersOf(value));
      const cells = columns.map(({ name, convert }) => {
        try {
          return [name, convert(plainValue(members.get(name) ?? null))];
        } catch (error) {
          throw new ValueError(`${name}: ${messageOf(error)}`);
        }
      });
      return Object.fromEntries(cells);
    },
  };
}

/** Makes a record's value of a row's values. */
export function rootMaker(fields: readonly Field[]): (values: readonly unknown[]) => Value {
  const columns = fields.map(({ name, type }) => ({ name, make: fieldMaker(type) }));
  return (values) => {
    const map = new Map<string, Value>();
    let index = 0;
    for (const { name, make } of columns) map.set(name, make(values[index++] as never));
    return map;
  };
}

export function withEpochDates(value: Value): Value {
  const inner = bare(value);
  if (inner instanceof Date) return inner.getTime();
  if (Array.isArray(value)) return value.map(withEpochDates);
  if (!isMap(value)) return value;
  const map = value instanceof Map ? new Map() : {};
  for (const [name, member] of entriesOf(value)) setEntry(map, name, withEpochDates(member));
  return map;
}
