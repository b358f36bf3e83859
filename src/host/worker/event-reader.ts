import { quickTypeTest } from '../../codegen/calls.js';
import { commaList, js, quote } from '../../codegen/code.js';
import { Module } from '../../codegen/module.js';
import { objectOf } from '../../connectors/json/infer.js';
import { ValueReader } from '../../connectors/values/read.js';
import type { Field } from '../../sdk/index.js';
import { readFlatJson } from './flat-json.js';
import type { Inlet } from './program.js';

/** Reads events as the records of a JSON file, but learns nothing from earlier ones, which a replay may not see. */
export function eventReader(fields: readonly Field[]): Pick<Inlet, 'exactFractions' | 'read' | 'readUsual'> {
  const reader = new ValueReader({ decimal: '.', 'date-order': 'ymd' });
  const valuesOf = reader.members(fields);
  const names = fields.map(({ name }) => name);
  const exactFractions = fields.some(({ type }) => type.includes('decimal'));
  const convert = rowConverter(fields, reader);
  const inOrder = memberReader(names);
  return {
    exactFractions,
    read(value) {
      const row = inOrder(value);
      return row && convert(row) ? row : valuesOf(objectOf(value));
    },
    readUsual(body) {
      const rows = exactFractions ? undefined : readFlatJson(body, names);
      return rows?.every(convert) ? rows : undefined;
    },
  };
}

/** Gives the members of these very names, if an object has them all. */
function memberReader(names: readonly string[]): (value: unknown) => unknown[] | undefined {
  // An array has a `length` too, and every object a `constructor`.
  if (names.some((name) => name in Array.prototype)) return () => undefined;
  return new Module().run<ReturnType<typeof memberReader>>(js`(event) => {
    if (typeof event !== 'object' || event === null) return undefined;
    const row = [${commaList(names.map((name) => js`event[${quote(name)}]`))}];
    return row.includes(undefined) ? undefined : row;
  }`).value;
}

/** Gives a row of JSON's values the fields' types, in place. False if one does not fit: the general reader says why. */
function rowConverter(fields: readonly Field[], reader: ValueReader): (row: unknown[]) => boolean {
  const module = new Module();
  const steps = fields.map(({ type }, index) => {
    const value = js`row[${index}]`;
    const fits = quickTypeTest(value, type);
    return js`${fits && js`if (!(${fits})) `}${value} = ${module.bind(reader.json(type), 'convert')}(${value});`;
  });
  return module.run<ReturnType<typeof rowConverter>>(js`(row) => {
    try {
      ${steps}
      return true;
    } catch {
      return false;
    }
  }`).value;
}
