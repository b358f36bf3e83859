import { CompileError, ProcessingError, pipeline } from 'millrace';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { pipelineSchema } from '../../dist/pipeline/document.js';
import { exportOf, open, run } from './support.js';

const failing = { set: { '/a': 1, '/b': "${record:value('/n') + 1}" } };

describe('error records', () => {
  test('required fields come first, then all preconditions', async () => {
    const stage = {
      required: ['/a', '/b'],
      preconditions: ["${record:value('/a') > 0}", "${record:value('/b') != 1}"],
      set: {},
    };
    const { out, errors } = await run([stage], [{}, { a: 0, b: 1 }, { a: 'x', b: 0 }, { a: 1, b: null }]);
    expect(errors.map(({ code }) => code)).toEqual(['CONTAINER_0050', 'CONTAINER_0051', 'CONTAINER_0052']);
    expect(errors[0].message).toContain('/a, /b');
    expect(out).toEqual([{ a: 1, b: null }]);
  });

  test.each([
    ['original', { n: 'x' }],
    ['stage', { n: 'x', a: 1 }],
  ])('errorRecords: %s', async (errorRecords, input) => {
    const { errors } = await run({ errorRecords, stages: [failing] }, [{ n: 'x' }]);
    expect(errors).toMatchObject([{ code: 'EXPR_03', stage: 'set' }]);
    expect(errors[0].input).toEqual(input);
  });

  test('discard counts, and stop ends the pipeline whatever the stages before it say', async () => {
    const { errors, flow } = await run([{ ...failing, onError: 'discard' }], [{ n: 'x' }]);
    expect([errors, flow.counts()[1].discarded]).toEqual([[], 1]);
    const stopping = await open([
      { set: {}, onError: 'discard' },
      { ...failing, onError: 'stop' },
    ]);
    expect(() => stopping.flow.send({ n: 'x' })).toThrow(ProcessingError);
    expect(() => stopping.flow.send({ n: 1 })).toThrow(ProcessingError);
    expect(stopping.out).toEqual([]);
  });

  test('a stage may read the error records of another', async () => {
    const stages = [
      failing,
      { trash: true },
      { from: 'set.errors', set: { '/why': '${record:errorCode()} in ${record:errorStage()}' } },
    ];
    expect(await run(stages, [{ n: 'x' }])).toMatchObject({ out: [{ n: 'x', why: 'EXPR_03 in set' }], errors: [] });
  });

  test('with no handler or no listener, send throws', async () => {
    const flow = await pipeline(JSON.stringify({ stages: [failing] }));
    expect(() => flow.send({ n: 'x' })).toThrow(/cannot read the STRING/);
    expect(() => flow.send({ n: 1 })).toThrow(/nothing listens/);
  });
});

test('parameters and expressions work in any setting, and are not evaluated twice', async () => {
  const text = `
parameters: { FIELD: /a, WIDTH: 2, ZIP: 00420, POLICY: }
stages:
  - mask: { fields: '\${FIELD}', length: '\${WIDTH + 1}' }
    onError: \${POLICY}
  - set:
      /zip: \${ZIP}
      /lot: 007
      /raw: \${RAW}`;
  const { out, warnings } = await run(text, [{ a: 'abcdef' }, { a: 1 }], {
    params: { POLICY: 'discard', RAW: '${1}', WIDHT: 1 },
  });
  expect(out).toEqual([{ a: 'xxx', zip: '00420', lot: '007', raw: '${1}' }]);
  expect(warnings).toEqual(['The pipeline has no parameter WIDHT. Did you mean "WIDTH"?']);
  await expect(pipeline(text)).rejects.toThrow('POLICY has no value');
});

test('a data rule alerts once, and a drift rule at each change', async () => {
  const rules = [
    { name: 'big', on: 'set', when: "${record:value('/n') > 1}", above: 1 },
    { name: 'shape', on: 'read', when: "${drift:size('/', false)}" },
  ];
  const { out, warnings } = await run({ stages: [{ set: {} }], rules }, [{ n: 1 }, { n: 2 }, { n: 3, m: 1 }, { n: 4 }]);
  expect(out).toHaveLength(4);
  expect(warnings).toEqual([
    'rule shape: The size of / changed from 1 to 2',
    'rule big: 2 of 3 records matched',
    'rule shape: The size of / changed from 2 to 1',
  ]);
});

describe('compile errors', () => {
  test('all are reported together, each at its place', async () => {
    const text = `stages:
  - remvoe: /a
  - split: { field: /s, seperator: x, into: /a }
  - set:
      /a: \${str:toUper('x')}
    onError: discrad`;
    const error = await pipeline(text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CompileError);
    expect(error.diagnostics.map(({ line, column, hint }) => `${line}:${column} ${hint}`)).toEqual([
      '2:5 Did you mean "remove"?',
      '3:25 Did you mean "separator"?',
      '5:13 Did you mean "str:toUpper"?',
      '6:14 Did you mean "discard"?',
    ]);
  });

  test.each([
    ['', '"stages" is missing'],
    ['stages:\n  - set:\n      /a: ${true ? 1 : 2}', 'Put quotes around an expression'],
    ['stages:\n  - drop: ${true} && ${true}', 'would always be false'],
    ['stages:\n  - route: { a: true }\n  - { from: route.a, trash: true }', 'No stage reads route.default'],
    ['stages:\n  - route: { a: true }\n  - trash: true', 'It can read route.a, route.default'],
    ['stages:\n  - { from: later, set: {} }\n  - { name: later, set: {} }', 'No stage above has the output "later"'],
    ['stages:\n  - set: {}\n    keep: /a', 'both set, keep'],
    ['stages:\n  - set: {}\n  - read: a.csv', 'one origin'],
    ['stages:\n  - read: { path: a.csv, options: { delimeter: x } }', 'is not one of its options'],
    ["stages:\n  - read: ${record:value('/a')}", 'worked out once'],
    ['stages:\n  - call: ${str:trim(1)}', 'call it in a "set" stage'],
    ['stages: &a [*a]', 'nests more than'],
  ])('%j', (text, message) => expect(pipeline(text)).rejects.toThrow(message));

  test('the JSON Schema takes and refuses the same files', async () => {
    const schema = z.fromJSONSchema(pipelineSchema());
    const good = [
      { keep: ['/a'] },
      { set: { '/a': 1 } },
      { convert: { '/a': 'long' }, onError: 'stop' },
      { write: { folder: 'x' } },
    ];
    const bad = [{ keep: '/a', nme: 'x' }, { split: { field: '/a' } }, { pivot: { field: '/a', ifEmpty: 'skip' } }];
    for (const stage of [...good, ...bad]) {
      const compiles = await open([stage]).then(Boolean, () => false);
      expect([compiles, schema.safeParse({ stages: [stage] }).success]).toEqual([
        good.includes(stage),
        good.includes(stage),
      ]);
    }
  });
});

describe('StreamSets exports', () => {
  test.each([
    [
      'ExpressionDProcessor',
      {
        expressionProcessorConfigs: [
          { fieldToSet: '/a', expression: '5' },
          {},
          { fieldToSet: '/a', expression: "${record:value('/a')}x" },
        ],
      },
      {},
      { a: '5x' },
    ],
    ['FieldFilterDProcessor', { filterOperation: 'REMOVE_NULL_EMPTY', fields: ['/*'] }, { a: '', b: 1 }, { b: 1 }],
    ['FieldFilterDProcessor', { filterOperation: 'KEEP', fields: ['/a'] }, { a: 1, b: 1 }, { a: 1 }],
    [
      'FieldRenamerDProcessor',
      {
        renameMapping: [{ fromFieldExpression: '/a', toFieldExpression: '/b' }],
        'errorHandler.existingToFieldHandling': 'REPLACE',
      },
      { a: 1, b: 2 },
      { b: 1 },
    ],
    [
      'FieldTypeConverterDProcessor',
      {
        convertBy: 'BY_TYPE',
        wholeTypeConverterConfigs: [{ sourceType: 'STRING', targetType: 'DOUBLE', dataLocale: 'de,DE', scale: -1 }],
      },
      { a: '1,5' },
      { a: 1.5 },
    ],
    [
      'FieldReplacerDProcessor',
      {
        'conf.rules': [
          { fields: '/a', setToNull: true },
          { fields: '/b', replacement: '${f:value() + 1}' },
        ],
      },
      { a: 1, b: 1 },
      { a: null, b: 2 },
    ],
    [
      'FieldMapperDProcessor',
      {
        'fieldMapperConfig.operateOn': 'FIELD_PATHS',
        'fieldMapperConfig.mappingExpression': '/all',
        'fieldMapperConfig.aggregationExpression': '${fields}',
      },
      { a: 1, b: 2 },
      { all: [1, 2] },
    ],
    [
      'FieldMaskDProcessor',
      { fieldMaskConfigs: [{ fields: ['/a'], maskType: 'FIXED_LENGTH', regex: '(.*)', groupsToShow: '1' }] },
      { a: 'b' },
      { a: 'xxxxxxxxxx' },
    ],
    [
      'FieldHasherDProcessor',
      {
        'hasherConfig.inPlaceFieldHasherConfigs': [{ sourceFieldsToHash: ['/a'], hashType: 'MD5' }],
        'hasherConfig.recordHasherConfig.hashType': 'MD5',
      },
      { a: 'a' },
      { a: '0cc175b9c0f1b6a831c399e269772661' },
    ],
    [
      'FieldFlattenerDProcessor',
      { 'config.flattenType': 'ENTIRE_RECORD', 'config.nameSeparator': '_', 'config.flattenInPlace': true },
      { a: { b: 1 } },
      new Map([['a_b', 1]]),
    ],
    [
      'SplitterDProcessor',
      { fieldPath: '/s', separator: '-', fieldPathsForSplits: ['/a', '/b'], onStagePreConditionFailure: 'CONTINUE' },
      { s: 'x' },
      { a: 'x', b: null },
    ],
    ['ListPivotDProcessor', { listPath: '/l', copyFields: false }, { k: 1, l: [{ a: 1 }] }, { a: 1 }],
    [
      'FieldOrderDProcessor',
      {
        'config.fields': ['/b', '/a'],
        'config.outputType': 'LIST',
        'config.missingFieldAction': 'USE_DEFAULT',
        'config.defaultValue': '7',
        'config.dataType': 'LONG',
      },
      { a: 1 },
      [7, 1],
    ],
    ['JsonParserDProcessor', { fieldPathToParse: '/j', parsedFieldPath: '/' }, { j: '{"a":1}' }, { a: 1 }],
    ['DeDupDProcessor', { compareFields: 'SPECIFIED_FIELDS', fieldsToCompare: ['/a'] }, { a: 1 }, { a: 1 }],
  ])('%s', async (kind, settings, record, expected) => {
    expect(await run(exportOf([[kind, settings]]), [record])).toMatchObject({
      out: [expected],
      errors: [],
      warnings: [],
    });
  });

  test('each stage, setting and value that is lacking is named', async () => {
    const text = exportOf([
      ['JythonDProcessor', {}],
      ['JsonParserDProcessor', { fieldPathToParse: '/j', futureSetting: 3, unsetSetting: null }],
      [
        'FieldTypeConverterDProcessor',
        { fieldTypeConverterConfigs: [{ fields: ['/a'], targetType: 'ZONED_DATETIME' }] },
      ],
    ]);
    const { diagnostics } = await pipeline(text).catch((thrown) => thrown);
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('the stage Jython'),
      expect.stringContaining('futureSetting = 3'),
      expect.stringMatching(/targetType = .ZONED_DATETIME/),
    ]);
  });
});
