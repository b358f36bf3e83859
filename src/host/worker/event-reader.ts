import { quickTypeTest } from '../../codegen/calls.js';
import { commaList, js, quote } from '../../codegen/code.js';
import { columnVariables } from '../../codegen/consumer.js';
import { Module } from '../../codegen/module.js';
import { objectOf } from '../../connectors/json/infer.js';
import { ValueReader } from '../../connectors/values/read.js';
import type { Field } from '../../sdk/index.js';

type EventReader = (value: unknown) => unknown[];

/** Reads an event as a record of a JSON file, but learns nothing from earlier ones, which a replay may not see. */
export function eventReader(fields: readonly Field[]): EventReader {
  const valuesOf = new ValueReader({ decimal: '.', 'date-order': 'ymd' }).members(fields);
  const general: EventReader = (value) => valuesOf(objectOf(value));
  const columns = columnVariables(fields.length);
  const tests = columns.map((column, index) => quickTypeTest(column, (fields[index] as Field).type));
  // A text or an array has a `length` too.
  if (tests.includes(undefined) || fields.some(({ name }) => name in Array.prototype)) return general;

  // The usual event, whose values are all as they should be, costs a tenth this way.
  const module = new Module();
  const reader = js`(event) => {
    if (typeof event === 'object' && event !== null) {
      ${fields.map(({ name }, index) => js`const ${columns[index]} = event[${quote(name)}];`)}
      ${tests.map((test) => js`if (${test})`)} return [${commaList(columns)}];
    }
    return ${module.bind(general)}(event);
  }`;
  return module.run<EventReader>(reader).value;
}
