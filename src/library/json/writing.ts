import {
  type Aggregate,
  accumulator,
  aggregate,
  deepCopy,
  keyOf,
  type Params,
  scalar,
  toJson,
  ValueError,
} from '../../sdk/index.js';
import { given } from '../shared/arguments.js';
import { isMap, setEntry, withWrittenFloats } from '../shared/containers.js';
import { type Gathered, gathering } from '../shared/gathered.js';
import { parseLenientJson } from '../shared/lenient-json.js';
import { checkDocumentType, documentOf, plainCopy } from './documents.js';
import { pathFor } from './reading.js';

function parsedOr(text: string, otherwise: unknown): unknown {
  try {
    return parseLenientJson(text);
  } catch (error) {
    if (error instanceof ValueError) return otherwise;
    throw error;
  }
}

/** A text that holds a JSON object or array stands for that. */
function memberFrom(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? parsedOr(value, value) : plainCopy(value);
}

const setElement = scalar({
  name: 'json:setElement',
  description:
    'A changed copy. Where the path leads to an array, the value is appended; where it leads to an object and `key` ' +
    'is given, that member is set; anything else is replaced. A missing path changes nothing.',
  params: { json: 'any?', path: 'string?', value: 'any?', 'key?': 'string?' },
  returns: 'object',
  examples: [
    { args: ['{"ids":[1]}', '$.ids', 2], result: { ids: [1, 2] } },
    { args: ['{}', '$', '{"kw":4}', 'pump'], result: { pump: { kw: 4 } } },
  ],
  setup(site) {
    const pathOf = pathFor(site);
    return withWrittenFloats(site, (json: unknown, path: string | null, value: unknown, key?: string | null) => {
      const copy = typeof json === 'string' ? deepCopy(documentOf(json)) : plainCopy(documentOf(json));
      return pathOf(path).update(copy, (present) => {
        if (Array.isArray(present)) return [...present, memberFrom(value)];
        if (key === undefined || key === null) return plainCopy(value);
        return isMap(present) ? setEntry(present, key, memberFrom(value)) : plainCopy(value);
      });
    });
  },
});

const toObject = scalar({
  name: 'json:toObject',
  description: 'Reads JSON text as maps and lists. Single quotes are allowed. Null if the text is broken.',
  params: { text: 'string' },
  returns: 'object',
  examples: [
    { args: ["{'a': [1]}"], result: { a: [1] } },
    { args: ['{"a": '], result: null },
  ],
  call: (text) => parsedOr(text, null),
});

const toText = scalar({
  name: 'json:toString',
  description: 'A value as compact JSON; a text is quoted, not read. With `escape`, the result is quoted once more.',
  params: { value: 'any', 'escape?': 'bool?' },
  returns: 'string',
  examples: [{ args: [{ a: [1, null] }], result: '{"a":[1,null]}' }],
  setup: (site) =>
    withWrittenFloats(site, (value: unknown, again?: boolean | null) =>
      again ? toJson(toJson(value)) : toJson(value),
    ),
});

/** A document, with its text and its key worked out when they are first needed. */
interface Member {
  readonly document: unknown;
  text: string | undefined;
  key: unknown;
}

function keyFor(member: Member): unknown {
  member.key ??= keyOf(member.document);
  return member.key;
}

function textOf(member: Member): string {
  member.text ??= toJson(member.document);
  return member.text;
}

function asText(members: readonly Member[], name: string | undefined): string {
  const array = `[${members.map(textOf).join()}]`;
  return name === undefined ? array : `{${toJson(name)}:${array}}`;
}

function asObject(members: readonly Member[], name: string | undefined): unknown {
  const array = members.map(({ document }) => deepCopy(document));
  return name === undefined ? array : { [name]: array };
}

function group(name: string, returns: 'string' | 'object', named: boolean): Aggregate {
  const params: Params = { json: 'any', ...(named && { name: 'string?' }), 'distinct?': 'bool?' };
  const spell = returns === 'string' ? asText : asObject;
  const label = named ? ['all'] : [];
  const result = named ? { all: [{ a: 1 }, { a: 2 }] } : [{ a: 1 }, { a: 2 }];
  return aggregate({
    name,
    description:
      `The rows' documents in ${named ? 'an array that is the member `name` of an object' : 'an array'}, as ` +
      `${returns === 'string' ? 'compact JSON' : 'maps and lists'}. With \`distinct\`, each only once.`,
    params,
    returns,
    examples: [
      {
        rows: [
          ['{"a":1}', ...label],
          ['{"a":2}', ...label],
        ],
        result: returns === 'string' ? JSON.stringify(result) : result,
      },
    ],
    setup(site) {
      checkDocumentType(site);
      const { callbacks, addRow } = gathering(site, true, keyFor);
      return accumulator({
        ...callbacks,
        add(state: Gathered<Member>, json: unknown, ...options: unknown[]) {
          const member = { document: documentOf(json), text: undefined, key: undefined };
          const label = named ? given(options.shift() as string | null, 'name') : undefined;
          addRow(state, [member], options[0], label);
        },
        result: ({ values, label }) =>
          spell(values, values.length > 0 ? label : (site.constants.name as string | undefined)),
      });
    },
  });
}

export const writingFunctions = [
  ...[setElement, toObject, toText],
  ...[false, true].flatMap((named) => [
    group('json:group', 'string', named),
    group('json:groupAsObject', 'object', named),
  ]),
];
