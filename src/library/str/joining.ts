import { ArgumentError, accumulator, aggregate, type CallSite, scalar, toText } from '../../sdk/index.js';
import { commonType } from '../core/arguments.js';
import { given, wordFor } from '../shared/arguments.js';
import { cached } from '../shared/cache.js';
import { isMap, valueAt } from '../shared/containers.js';
import { type Gathered, gathering } from '../shared/gathered.js';
import { prepared } from '../shared/prepared.js';

const coalesce = scalar({
  name: 'str:coalesce',
  description: 'The first value that is not null. All must have one type.',
  params: { value: 'any?', '...more': 'any?' },
  returns({ args }) {
    const type = commonType(args);
    const odd = args.find((arg) => arg.type !== type && arg.type !== 'any');
    if (odd) throw new ArgumentError(odd.name, `must be ${type} like the other values, not ${odd.type}`);
    return type;
  },
  examples: [{ args: [null, 'spare'], result: 'spare' }],
  call: (...values) => values.find((value) => value !== null) ?? null,
});

/** Spells the argument at an index as its type demands: a double 3 is `3.0`. */
function spellerFor({ args }: CallSite): (value: unknown, index: number) => string {
  const types = args.map(({ type }) => type);
  return (value, index) => (typeof value === 'string' ? value : toText(value, types[index]));
}

const concat = scalar({
  name: 'str:concat',
  description: 'The values as one text. Nulls are left out.',
  params: { first: 'any?', second: 'any?', '...more': 'any?' },
  returns: 'string',
  examples: [{ args: ['gate ', 3, null], result: 'gate 3' }],
  setup(site) {
    const spell = spellerFor(site);
    return (...values) => {
      let text = '';
      for (let index = 0; index < values.length; index++)
        if (values[index] !== null) text += spell(values[index], index);
      return text;
    };
  },
});

/** Literal texts at even indexes, and between them the names in `{{ }}`. */
const templateParts = cached((template) =>
  template.split(/\{\{([^{}]+)\}\}/).map((part, index) => (index % 2 === 0 ? part : part.trim())),
);

const fillTemplate = scalar({
  name: 'str:fillTemplate',
  description:
    'Puts the first value in place of `{{1}}`, and so on; or the entries of one map in place of `{{key}}`. ' +
    'For a null or absent value the bare name stays.',
  params: { template: 'string?', value: 'any?', '...more': 'any?' },
  returns: 'string',
  examples: [
    { args: ['{{1}} has {{2}} gates', 'Åby', 3], result: 'Åby has 3 gates' },
    { args: ['{{ site }} is open', new Map([['site', 'Åby']])], result: 'Åby is open' },
  ],
  setup(site) {
    const partsOf = prepared(site, 'template', templateParts);
    const spell = spellerFor(site);
    const fill = (name: string, values: readonly unknown[]): string => {
      const [first] = values;
      if (values.length === 1 && isMap(first)) return toText(valueAt(first, name) ?? name);
      if (!/^\d+$/.test(name)) return name;
      const value = values[Number(name) - 1];
      if (value === undefined) {
        throw new ArgumentError('template', `has {{${name}}}, but the values run from 1 to ${values.length}`);
      }
      return spell(value ?? name, Number(name));
    };
    return (template, ...values) =>
      partsOf(template).reduce((text, part, index) => text + (index % 2 === 0 ? part : fill(part, values)));
  },
});

const groupConcat = aggregate({
  name: 'str:groupConcat',
  description:
    'The texts joined by `separator`, which is a comma unless given. They keep the order they came in, unless ' +
    '`order` is ASC or DESC. Nulls are left out.',
  params: { text: 'string', 'separator?': 'string?', 'distinct?': 'const bool', 'order?': 'const string' },
  returns: 'string',
  examples: [{ rows: [['oak'], ['elm'], [null], ['oak']], result: 'oak,elm,oak' }],
  setup(site) {
    const order = wordFor(site, 'order', ['ASC', 'DESC']);
    const { callbacks, addRow } = gathering<string>(site, true);
    return accumulator({
      ...callbacks,
      add: (state: Gathered<string>, text: string, separator: string | null = ',', distinct = false) =>
        addRow(state, [text], distinct, given(separator, 'separator')),
      result({ values, label: separator }) {
        const ordered = order ? values.toSorted() : values;
        return (order === 'DESC' ? ordered.reverse() : ordered).join(separator);
      },
    });
  },
});

export const joiningFunctions = [coalesce, concat, fillTemplate, groupConcat];
