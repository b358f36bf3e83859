import { compile } from 'millrace';
import { testFunction } from 'millrace/testing';
import { describe, expect, it } from 'vitest';
import { library as ml } from '../../dist/library/ml/index.js';
import { library as pmml } from '../../dist/library/pmml/index.js';
import { play } from '../libraries/support.js';
import { appended, fixture } from './support.js';

const STREAMS = 'define stream Train (x double, z double, y double, ok bool); define stream Ask (x double, z double);';

async function open(train, ask, restore) {
  const app = await compile(`${STREAMS} from Train#${train} insert into Trained; from Ask#${ask} insert into Out;`, {
    restore,
  });
  let answer;
  app.on('Out', (event) => {
    answer = event;
  });
  await app.start();
  return {
    app,
    train: (row) => app.input('Train').send({ y: 0, ok: true, ...row }),
    ask(x, z) {
      app.input('Ask').send({ x, z });
      return answer;
    },
  };
}

it('every definition is described, and keeps its examples', async () => {
  expect([...ml, ...pmml].filter(({ description }) => !description)).toEqual([]);
  const withExamples = ml.filter(({ examples }) => examples.length > 0);
  expect(await testFunction(withExamples)).toHaveLength(28);
});

describe('a perceptron', () => {
  const TRAIN = "ml:updatePerceptronClassifier('m', ok, 0.5, x, z)";
  const ASK = "streamingml:perceptronClassifier('m', x, z)";

  it('belongs to one app, and outlives a change to its queries', async () => {
    const [first, second] = [await open(TRAIN, ASK), await open(TRAIN, ASK)];
    first.train({ x: 2, z: 1 });
    expect(first.ask(1, 1)).toMatchObject({ prediction: true, confidenceLevel: 1.5 });
    expect(second.ask(1, 1)).toMatchObject({ prediction: false, confidenceLevel: 0 });
    const restored = await open(TRAIN, ASK.replace('x,', '-1.25, x,'), first.app.snapshot());
    expect(restored.ask(1, 1)).toMatchObject({ prediction: false, confidenceLevel: 0.25 });
    await expect(open(TRAIN.replace(', z', ''), ASK.replace(', z', ''), first.app.snapshot())).rejects.toThrow(
      'shared perceptron m: it has changed from "2 features" to "1 feature"',
    );
  });

  it('learns nothing from a bad row', async () => {
    const { train, ask } = await open(TRAIN, ASK);
    expect(() => train({ x: null, z: 1 })).toThrow('features must be finite, got null');
    expect(() => train({ x: 1, z: 1, ok: null })).toThrow('label must be true or false');
    expect(ask(1, 1).confidenceLevel).toBe(0);
  });

  it.each([
    [TRAIN, ASK.replace("'m'", "'n'"), '"n" is not a perceptron that an earlier query trains'],
    [TRAIN, ASK.replace(', z', ''), 'has 2 features in an earlier call, but 1 feature here'],
    [TRAIN, ASK.replace('x,', '0.0, 1.0, x,'), 'threshold must be above 0 and below 1'],
    [TRAIN.replace('z', '1.0'), ASK, 'features must be attributes'],
    [TRAIN.replace(', x, z', ''), ASK, 'at least one feature'],
  ])('refuses %s with %s', async (train, ask, message) => {
    await expect(open(train, ask)).rejects.toThrow(message);
  });
});

it.each(['', "'nadam', ", "'ADAGRAD', 0.5, ", "2, 'sgd', 0.02, "])(
  'a Bayesian regression finds a line with (%s)',
  async (settings) => {
    const queries = [`ml:updateBayesianRegression('m', y, ${settings}x, z)`, "ml:bayesianRegression('m', x, z)"];
    const { app, train, ask } = await open(...queries);
    const before = ask(1, 1);
    for (let at = 0; at < 2000; at++) {
      const [x, z] = [Math.sin(at), Math.cos(2.3 * at)];
      train({ x, z, y: 3 * x - z + 0.2 * Math.sin(at * at) });
    }
    const after = ask(1, 1);
    expect(Math.abs(after.prediction - 2)).toBeLessThan(0.25);
    expect(after.confidence).toBeGreaterThan(4 * before.confidence);
    expect((await open(...queries, app.snapshot())).ask(1, 1)).toEqual(after);
  },
);

it('k-means goes on from a snapshot, and does not learn from expired events', async () => {
  const select = ' select closestCentroidCoordinate1 as c';
  const incremental = await play('x double', `#window.length(1)#ml:kMeansIncremental(1, 0.5, x)${select}`, [
    [0],
    [8],
    [8],
    [8],
  ]);
  expect(incremental.rows.flat()).toEqual([null, 0, 4, 6]);
  const batched = await play('x double', `#ml:kMeansMiniBatch(2, 0.5, 9, 2, x)${select}`, [
    [1],
    [1],
    [3],
    [9],
    [0],
    [8],
  ]);
  expect(batched.rows.flat()).toEqual([null, null, 1, 1, 2, 9]);
});

it('ml:predict gives the target in the type asked for', async () => {
  const rows = [{ a: 3, b: 0, c: 0, colour: 'red' }];
  const predict = (type) => appended(`ml:predict('${fixture('sklearn/logistic.pmml')}', '${type}')`, rows);
  expect(await Promise.all(['double', 'string', 'bool'].map(predict))).toEqual([
    [{ flag: 1 }],
    [{ flag: '1' }],
    [{ flag: true }],
  ]);
  await expect(predict('number')).rejects.toThrow('type must be one of');
});
