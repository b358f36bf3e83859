import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { compile, database, expression } from 'millrace';
import { describe, expect, it } from 'vitest';
import { appended, expectClose, fixture, temporaryFile } from './support.js';

const X = '<DataField name="x" optype="continuous" dataType="double"/>';
const ECHO = '<RegressionTable intercept="0"><NumericPredictor name="x" coefficient="1"/></RegressionTable>';

/** A file whose model has the input x and the target y, and whose `body` starts on line 3. */
function pmml(kind, attributes, body, { x = X, mining = '', head = '', version = '4.4' } = {}) {
  const y = attributes.includes('classification')
    ? '<DataField name="y" optype="ordinal" dataType="string"><Value value="a"/><Value value="b"/><Value value="c"/></DataField>'
    : '<DataField name="y" optype="continuous" dataType="double"/>';
  const schema = `<MiningSchema><MiningField name="x" ${mining}/><MiningField name="y" usageType="target"/></MiningSchema>`;
  return temporaryFile(
    'model.pmml',
    `<PMML version="${version}"><DataDictionary>${x}${y}</DataDictionary>${head}\n<${kind} ${attributes}>${schema}\n${body}</${kind}></PMML>`,
  );
}

const REGRESSION = 'functionName="regression"';
const CLASSIFICATION = 'functionName="classification"';
const echo = (before = '', options = {}) => pmml('RegressionModel', REGRESSION, before + ECHO, options);
const is = (operator, value) => `<SimplePredicate field="x" operator="${operator}" value="${value}"/>`;
const output = (...fields) =>
  `<Output>${fields.map((field, at) => `<OutputField name="o${at}" ${field}/>`).join('')}</Output>`;

/** The appended values for each x; one alone is unwrapped. */
async function score(file, xs) {
  const results = await appended(
    `pmml:predict('${file}')`,
    xs.map((x) => ({ x })),
  );
  const unwrap = (values) => (values.length === 1 ? values[0] : values);
  return results.map((result) => (typeof result === 'string' ? result : unwrap(Object.values(result))));
}

describe('inputs and targets', () => {
  const x = `<DataField name="x" optype="continuous" dataType="double">
    <Interval closure="closedOpen" leftMargin="0" rightMargin="10"/><Value value="-1" property="missing"/></DataField>`;

  it.each([
    ['', [0, expect.stringContaining('10 is not a valid value for the model\'s field "x"'), null, null]],
    ['invalidValueTreatment="asIs"', [0, 10, null, null]],
    ['invalidValueTreatment="asMissing" missingValueReplacement="7"', [0, 7, 7, 7]],
    ['invalidValueTreatment="asValue" invalidValueReplacement="3"', [0, 3, null, null]],
    ['invalidValueTreatment="asIs" outliers="asExtremeValues" lowValue="1" highValue="9"', [1, 9, null, null]],
    ['invalidValueTreatment="asIs" outliers="asMissingValues" lowValue="1"', [null, 10, null, null]],
  ])('treats values by %j', async (mining, results) => {
    expect(await score(echo('', { x, mining }), [0, 10, -1, null])).toEqual(results);
  });

  it('asks for no field that can have only its default value', async () => {
    const x = '<DataField name="x" optype="categorical" dataType="double"><Value value="4"/></DataField>';
    const file = echo('', { x, mining: 'missingValueReplacement="4"' });
    expect(await appended(`pmml:predict('${file}')`, [{ id: 1 }])).toEqual([{ y: 4 }]);
  });

  it.each([
    ['an interval', '<Interval closure="closedClosed" leftMargin="5" rightMargin="9"/>', ''],
    ['invalid values', '', 'invalidValueTreatment="asIs"'],
  ])('reads a field that lists its default value, and also takes %s', async (_, interval, treatment) => {
    const x = `<DataField name="x" optype="continuous" dataType="double">${interval}<Value value="4"/></DataField>`;
    expect(await score(echo('', { x, mining: `missingValueReplacement="4" ${treatment}` }), [7, null])).toEqual([7, 4]);
  });

  it('bounds, rescales and rounds a target, and has a default', async () => {
    const targets = `<Targets><Target field="y" max="5" rescaleFactor="1.5" rescaleConstant="1" castInteger="floor">
      <TargetValue defaultValue="42"/></Target></Targets>`;
    expect(await score(echo(targets), [1, 9, null])).toEqual([2, 8, 42]);
  });
});

describe('transformations', () => {
  it('give a constant the type of what it is compared with, on either side', async () => {
    const x = '<DataField name="x" optype="continuous" dataType="float"/>';
    const sides = ['<FieldRef field="x"/>', '<Constant>0.1</Constant>'];
    const fields = [sides, sides.toReversed()].map(
      (args, at) =>
        `<OutputField name="o${at}" feature="transformedValue"><Apply function="equal">${args.join('')}</Apply></OutputField>`,
    );
    expect(await score(echo(`<Output>${fields.join('')}</Output>`, { x }), [0.1])).toEqual([[true, true]]);
  });

  const ref = '<FieldRef field="x"/>';
  const apply = (name, args, more = '') => `<Apply function="${name}" ${more}>${args}</Apply>`;
  const head = `<TransformationDictionary><DefineFunction name="square" optype="continuous" dataType="double">
    <ParameterField name="p"/>${apply('*', '<FieldRef field="p"/>'.repeat(2))}</DefineFunction></TransformationDictionary>`;
  const norms = '<LinearNorm orig="0" norm="0"/><LinearNorm orig="2" norm="1"/><LinearNorm orig="3" norm="3"/>';

  it.each([
    [`<NormContinuous field="x" mapMissingTo="9">${norms}</NormContinuous>`, [0, 0.5, 5, 9]],
    [`<NormContinuous field="x" outliers="asExtremeValues">${norms}</NormContinuous>`, [0, 0.5, 3, null]],
    ['<NormDiscrete field="x" value="1.0"/>', [0, 1, 0, null]],
    [
      '<Discretize field="x" defaultValue="rest"><DiscretizeBin binValue="low"><Interval closure="openOpen" rightMargin="1"/></DiscretizeBin></Discretize>',
      ['low', 'rest', 'rest', null],
    ],
    [
      '<MapValues outputColumn="to" mapMissingTo="?"><FieldColumnPair field="x" column="from"/><InlineTable><row><from>4</from><to>four</to></row></InlineTable></MapValues>',
      [null, null, 'four', '?'],
    ],
    [apply('square', ref), [0, 1, 16, null]],
    [
      apply('/', `<Constant>2</Constant>${ref}`, 'invalidValueTreatment="asMissing" defaultValue="-1"'),
      [-1, 2, 0.5, -1],
    ],
    [apply('max', `${ref}<Constant>2</Constant>`), [2, 2, 4, 2]],
    [
      apply('if', `${apply('greaterThan', `${ref}<Constant>0</Constant>`)}${apply('/', ref + ref)}`),
      [null, 1, 1, null],
    ],
    [apply('isIn', `${ref}<Constant>1</Constant><Constant>4</Constant>`), [false, true, true, null]],
    [apply('uppercase', apply('concat', `<Constant>n</Constant>${ref}`)), ['N0', 'N1', 'N4', 'N']],
    [
      apply('stdNormalCDF', ref),
      [0.5, expect.closeTo(0.841344746068543, 13), expect.closeTo(0.999968328758167, 13), null],
    ],
  ])('%s', async (inner, results) => {
    const file = echo(`<Output><OutputField name="r" feature="transformedValue">${inner}</OutputField></Output>`, {
      head,
    });
    expect(await score(file, [0, 1, 4, null])).toEqual(results);
  });
});

describe('models', () => {
  it("undoes the scaling of a network's target, also where the dictionary defines it", async () => {
    const head = `<TransformationDictionary><DerivedField name="scaled" dataType="double"><NormContinuous field="y">
      <LinearNorm orig="100" norm="0"/><LinearNorm orig="300" norm="1"/></NormContinuous></DerivedField></TransformationDictionary>`;
    const field = (name) => `<DerivedField dataType="double"><FieldRef field="${name}"/></DerivedField>`;
    const body = `<NeuralInputs><NeuralInput id="i">${field('x')}</NeuralInput></NeuralInputs>
      <NeuralLayer><Neuron id="o"><Con from="i" weight="1"/></Neuron></NeuralLayer>
      <NeuralOutputs><NeuralOutput outputNeuron="o">${field('scaled')}</NeuralOutput></NeuralOutputs>`;
    const file = pmml('NeuralNetwork', `${REGRESSION} activationFunction="identity"`, body, { head });
    expect(await score(file, [0.5])).toEqual([200]);
  });

  const leaf = (id, predicate, a, b) =>
    `<Node id="${id}" recordCount="${a + b}">${predicate}<ScoreDistribution value="a" recordCount="${a}"/><ScoreDistribution value="b" recordCount="${b}"/></Node>`;

  it.each([
    ['none', [null, null]],
    ['lastPrediction', ['c', null]],
    ['nullPrediction', [null, null]],
    ['defaultChild', ['b', 0.25]],
    ['weightedConfidence', ['a', 0.625]],
    ['aggregateNodes', ['a', 0.625]],
  ])('a tree meets a missing value with %s', async (strategy, result) => {
    const nodes = `<Node score="c" defaultChild="2"><True/>${leaf(1, is('lessThan', 0), 4, 0)}${leaf(2, is('greaterOrEqual', 0), 1, 3)}</Node>`;
    const body = output('', 'feature="probability" value="a"') + nodes;
    const file = pmml('TreeModel', `${CLASSIFICATION} missingValueStrategy="${strategy}"`, body);
    expect(await score(file, [-1, 0, null])).toEqual([['a', 1], ['b', 0.25], result]);
  });

  it('a forest gives what its trees give one by one', async () => {
    const operator = fc.constantFrom('lessThan', 'lessOrEqual', 'greaterThan', 'greaterOrEqual');
    const predicate = fc.oneof(
      fc.constant('<True/>'),
      fc.tuple(operator, fc.integer({ min: -1, max: 1 })).map((args) => is(...args)),
    );
    const nodes = (depth) =>
      depth === 0
        ? fc.constant('')
        : fc
            .array(fc.tuple(fc.nat(99), predicate, nodes(depth - 1)), { maxLength: 3 })
            .map((all) => all.map(([value, test, inner]) => `<Node score="${value}">${test}${inner}</Node>`).join(''));
    const tree = fc.tuple(fc.constantFrom('Null', 'Last'), nodes(3));
    await fc.assert(
      fc.asyncProperty(fc.array(tree, { minLength: 1, maxLength: 6 }), async (trees) => {
        const forest = (applies) => {
          const segments = trees.map(
            ([otherwise, inner]) =>
              `<Segment>${applies}<TreeModel ${REGRESSION} noTrueChildStrategy="return${otherwise}Prediction"><MiningSchema/><Node score="1"><True/>${inner}</Node></TreeModel></Segment>`,
          );
          const body = `<Segmentation multipleModelMethod="sum" missingPredictionTreatment="skipSegment">${segments.join('')}</Segmentation>`;
          return score(pmml('MiningModel', REGRESSION, body), [-1.5, -1, -1e-300, 0, 0.5, 1, 2, null]);
        };
        const always = '<CompoundPredicate booleanOperator="or"><False/><True/></CompoundPredicate>';
        expect(await forest('<True/>')).toEqual(await forest(always));
      }),
      { numRuns: 30, seed: 1 },
    );
  });

  it('a scorecard adds points, and ranks its reasons', async () => {
    const characteristic = (code, baseline, low, high) =>
      `<Characteristic name="${code}" reasonCode="${code}" baselineScore="${baseline}"><Attribute partialScore="${low}">${is('lessThan', 5)}</Attribute><Attribute partialScore="${high}">${is('greaterOrEqual', 5)}</Attribute></Characteristic>`;
    const body = `${output('', 'feature="reasonCode"', 'feature="reasonCode" rank="2"')}
      <Characteristics>${characteristic('P', 10, 8, 2)}${characteristic('Q', 20, 5, 30)}</Characteristics>`;
    expect(await score(pmml('Scorecard', `${REGRESSION} initialScore="100"`, body), [1, 9, null])).toEqual([
      [113, 'Q', 'P'],
      [132, 'P', null],
      expect.stringContaining('characteristic P fits'),
    ]);
  });

  it.each([
    ['firstHit', ['a', 0.9]],
    ['weightedMax', ['b', 1]],
    ['weightedSum', ['a', 4 / 3]],
  ])('a rule set selects by %s', async (criterion, result) => {
    const body = `${output('', 'feature="confidence"')}<RuleSet defaultScore="c" defaultConfidence="0.1">
      <RuleSelectionMethod criterion="${criterion}"/><CompoundRule>${is('greaterThan', 0)}
      <SimpleRule score="a" weight="2" confidence="0.9"><True/></SimpleRule><SimpleRule score="b" weight="3"><True/></SimpleRule>
      <SimpleRule score="a" weight="2"><True/></SimpleRule></CompoundRule></RuleSet>`;
    expect(await score(pmml('RuleSetModel', CLASSIFICATION, body), [1, 0])).toEqual([result, ['c', 0.1]]);
  });

  it.each([
    ['modelType="multinomialLogistic"', [Math.E, Math.E ** 3, 1].map((odds) => odds / (1 + Math.E + Math.E ** 3))],
    ['modelType="ordinalMultinomial" cumulativeLink="logit"', [0.7310585786, 0.2215155482, 0.0474258732]],
  ])('a general regression with %s gives probabilities', async (kind, shares) => {
    const body = `${output(...['a', 'b', 'c'].map((value) => `feature="probability" value="${value}"`))}
      <ParameterList><Parameter name="p0"/><Parameter name="p1"/></ParameterList>
      <CovariateList><Predictor name="x"/></CovariateList><PPMatrix><PPCell value="2" predictorName="x" parameterName="p1"/></PPMatrix>
      <ParamMatrix><PCell parameterName="p0" targetCategory="a" beta="0"/><PCell parameterName="p0" targetCategory="b" beta="2"/>
      <PCell parameterName="p1" beta="0.25"/></ParamMatrix>`;
    expectClose((await score(pmml('GeneralRegressionModel', `${CLASSIFICATION} ${kind}`, body), [2]))[0], shares);
  });
});

describe('loading', () => {
  const derived = (inner) =>
    `<LocalTransformations><DerivedField name="d">${inner}</DerivedField></LocalTransformations>${ECHO.replace('"x"', '"d"')}`;
  const withBody = (body) => () => pmml('RegressionModel', REGRESSION, body);

  it.each([
    [() => pmml('TimeSeriesModel', REGRESSION, ''), 'line 2: <TimeSeriesModel> is not supported'],
    [() => echo('<Boost by="2"/>'), 'line 3: <Boost> is not supported'],
    [withBody(ECHO.replace('coeff', 'shift="1" coeff')), 'line 3: <NumericPredictor> has the attribute shift'],
    [withBody(ECHO.replace('"1"', '"one"')), 'line 3: <NumericPredictor> has "one" where a number is due'],
    [withBody(derived('<Lag field="x"/>')), 'line 3: <Lag> is not supported'],
    [withBody(derived('<Apply function="formatNumber"/>')), 'line 3: <Apply> function="formatNumber" is not supported'],
    [withBody(derived('<FieldRef field="d"/>')), '"d" is defined by itself'],
    [() => echo(output('feature="residual"')), 'line 3: <OutputField> feature="residual" is not supported'],
    [() => echo('', { mining: 'outliers="trim"' }), 'line 2: <MiningField> outliers="trim" is not supported'],
    [() => echo('', { version: '2.0' }), 'version="2.0" is not supported'],
    [() => echo('<Node>'.repeat(2000)), 'nests more than 1000 deep'],
    [
      () => temporaryFile('m.pmml', '<!DOCTYPE PMML [<!ENTITY e SYSTEM "other.txt">]><PMML>&e;</PMML>'),
      'undefined entity',
    ],
    [() => temporaryFile('m.pmml', ''), 'not well-formed XML'],
    [() => 'absent.pmml', 'there is no file'],
  ])('refuses %#, by name and line', async (make, message) => {
    await expect(score(make(), [1])).rejects.toThrow(message);
  });

  it('sees a file that has changed, with a byte order mark and CRLF', async () => {
    const text = readFileSync(echo(), 'utf8').replace('"0"', '"10"').replaceAll('\n', '\r\n');
    const file = echo();
    expect(await score(file, [1])).toEqual([1]);
    writeFileSync(file, `\uFEFF${text}`);
    expect(await score(file, [1])).toEqual([11]);
  });
});

describe('calls', () => {
  const forest = fixture('sklearn/forest.pmml');
  const app = (attributes, args) =>
    compile(`define stream In (${attributes}); from In#pmml:predict('${forest}'${args}) insert into Out;`);

  it('matches listed attributes by name, or else by order', async () => {
    const run = (step, row) => appended(`pmml:predict('${forest}'${step})`, [row]);
    const expected = await run('', { a: 2, b: -1, c: 0.5 });
    expect(await run(', C, B, A', { A: 2, B: -1, C: 0.5 })).toEqual(expected);
    expect(await run(', p, q, r * 2', { p: 2, q: -1, r: 0.25 })).toEqual(expected);
    expect(await run(', r, q, p', { p: 2, q: -1, r: -2 })).not.toEqual(expected);
  });

  it('refuses what it cannot match', async () => {
    await expect(app('a double, b double', '')).rejects.toThrow("no attribute is named as the model's field c");
    await expect(app('a double, b double, z double', ', b, a, z')).rejects.toThrow('in this order: a, b, c');
    await expect(app('a double, b double', ', a, b, 1')).rejects.toThrow('must be attributes, not constants');
  });

  it('works in SQL and in expressions', async () => {
    const file = echo();
    const db = await database();
    await db.register('t', [{ x: 2.5 }]);
    expect(await db.query(`SELECT pmml:score('${file}', x * 2) AS y FROM t`)).toEqual([{ y: 5 }]);
    expect(await db.query(`SELECT p.y FROM t LATERAL VIEW pmml:predict('${file}', x) p AS y`)).toEqual([{ y: 2.5 }]);
    expect((await expression(`\${pmml:score('${file}', record:value('/n'))}`)).evaluate({ n: 3 })).toBe(3);
    const byName = await expression(`\${pmml:score('${file}', record:value('/n'), record:value('/x'))}`);
    expect(byName.evaluate({ n: 3, x: 4 })).toBe(4);
  });
});
