import { type DecoderContext, ValueError } from '../../sdk/index.js';
import { blame, ValueReader } from '../values/read.js';

export const MISSING_OPTION = { 'fail.on.missing.attribute?': 'bool' } as const;

/**
 * Types what a message has for each field, and emits the event. What is undefined is missing, which refuses the event
 * unless the mapping is lenient; null is a value.
 */
export function eventTaker<Source>(
  ctx: DecoderContext<{ readonly 'fail.on.missing.attribute'?: boolean }>,
  find: (source: Source, index: number) => unknown,
  reader = new ValueReader({}),
): (source: Source, shown: unknown) => void {
  const { 'fail.on.missing.attribute': isStrict = true } = ctx.options;
  const converters = ctx.fields.map(({ type }) => reader.json(type));
  return (source, shown) => {
    const values: unknown[] = [];
    try {
      for (const convert of converters) {
        const value = find(source, values.length);
        if (value === undefined && isStrict)
          throw new ValueError("it is missing. For null instead, set fail.on.missing.attribute='false'");
        values.push(value === undefined ? null : convert(value));
      }
    } catch (error) {
      ctx.reject(blame(`${ctx.fields[values.length]?.name}`, error), shown);
      return;
    }
    ctx.emit(values);
  };
}

export function memberOf(object: object, name: string | undefined): unknown {
  return name !== undefined && Object.hasOwn(object, name) ? (object as Record<string, unknown>)[name] : undefined;
}
