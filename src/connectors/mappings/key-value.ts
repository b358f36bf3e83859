import { describeValue, isWholeRecord, mapping, type NamedRow, ValueError } from '../../sdk/index.js';
import { templateFiller } from './template.js';
import { eventTaker, MISSING_OPTION, memberOf } from './values.js';

function objectMapping(name: string, description: string) {
  return mapping({
    name,
    description,
    body: 'object',
    contentType: 'application/json',
    options: { ...MISSING_OPTION, 'implicit.cast.enable?': 'bool' },
    nested: true,
    decoder(ctx) {
      const keys = ctx.paths ?? ctx.fields.map((field) => field.name);
      const take = eventTaker<object>(ctx, (pairs, index) =>
        pairs instanceof Map ? pairs.get(keys[index]) : memberOf(pairs, keys[index]),
      );
      return (pairs) => {
        if (typeof pairs !== 'object' || pairs === null || pairs instanceof Uint8Array)
          throw new ValueError(`expected an object or a Map, got ${describeValue(pairs)}`);
        if (isWholeRecord(ctx.fields)) ctx.emit([structuredClone(pairs)]);
        else take(pairs, pairs);
      };
    },
    encoder({ fields, templates }) {
      if (!templates) return (event) => ({ ...event });
      const members = templates.map(({ key, ...template }): [string, (event: NamedRow) => unknown] => {
        if (key === undefined) throw new ValueError("@payload needs keys, as in @payload(ticker='symbol')");
        // An attribute's name, in braces or not, stands for its value with its type.
        const text = template.texts.join('');
        const [only] = template.fields.length === 0 ? fields.filter((field) => field.name === text) : template.fields;
        const isValue = only && (template.fields.length === 0 || (template.fields.length === 1 && text === ''));
        return [key, isValue ? (event) => event[only.name] : templateFiller(template, () => (each) => each ?? 'null')];
      });
      return (event) => Object.fromEntries(members.map(([key, valueIn]) => [key, valueIn(event)]));
    },
  });
}

export const keyValueMappings = [
  objectMapping('keyvalue', 'An object or a Map for each event, for a transport that carries such, like inMemory.'),
  objectMapping('passThrough', 'Events as they are.'),
];
