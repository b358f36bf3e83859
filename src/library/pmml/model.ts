import { declareDerivedFields } from './expressions.js';
import { miningFieldsOf, treatmentOf } from './inputs.js';
import { clustering } from './models/clustering.js';
import { ensemble } from './models/ensemble.js';
import { generalRegression } from './models/general-regression.js';
import { naiveBayes } from './models/naive-bayes.js';
import { neuralNetwork } from './models/neural-network.js';
import { regression } from './models/regression.js';
import { ruleSet } from './models/rule-set.js';
import { scorecard } from './models/scorecard.js';
import { supportVectors } from './models/support-vectors.js';
import { type Tree, tree } from './models/tree.js';
import { type Output, outputsOf } from './outputs.js';
import type { ModelSource, Predict } from './prediction.js';
import { Scope } from './scope.js';
import { adjustmentOf } from './targets.js';
import { type DataType, dataTypeOf } from './values.js';
import type { Element } from './xml.js';

export interface Model {
  /** Also fills the outputs. */
  readonly predict: Predict;
  readonly outputs: readonly Output[];
  readonly predictedType: DataType;
  /** Present if the model is nothing but a tree, which an ensemble can then walk in its own way. */
  readonly tree: Tree | undefined;
}

type Compiler = (source: ModelSource) => Pick<Model, 'predict'> & Partial<Pick<Model, 'outputs' | 'tree'>>;

const COMPILERS: Readonly<Record<string, Compiler>> = {
  RegressionModel: regression,
  GeneralRegressionModel: generalRegression,
  TreeModel: tree,
  MiningModel: (source) => ensemble(source, compileSegment),
  Scorecard: scorecard,
  RuleSetModel: ruleSet,
  ClusteringModel: clustering,
  NaiveBayesModel: naiveBayes,
  NeuralNetwork: neuralNetwork,
  SupportVectorMachineModel: supportVectors,
};

export const MODELS = Object.keys(COMPILERS);

/** Compiles a model in a scope that already has its inputs. */
export function compileModel(element: Element, scope: Scope, target: Element | undefined): Model {
  if (!element.flag('isScorable', true)) element.fail('says that it is not scorable');
  element.word('mathContext', ['double', 'float'], 'double');
  const functions = element.name === 'ClusteringModel' ? ['clustering'] : ['regression', 'classification'];
  const functionName = element.word('functionName', functions);
  const classifies = functionName === 'classification';
  declareDerivedFields(element.first('LocalTransformations'), scope);

  const core = (COMPILERS[element.name] as Compiler)({ element, scope, classifies, target });
  const adjust = adjustmentOf(element, scope.layout, classifies);
  const predictedType =
    functionName === 'regression' ? 'double' : (classifies && target && dataTypeOf(target)) || 'string';
  const outputs = outputsOf(element, scope, predictedType);
  const { steps } = scope;
  const predict: Predict = (frame) => {
    for (const step of steps) step(frame);
    const prediction = adjust ? adjust(core.predict(frame)) : core.predict(frame);
    for (const output of outputs) output.fill(frame, prediction);
    return prediction;
  };
  const isBare = steps.length === 0 && outputs.length === 0 && !adjust;
  const inherited = (core.outputs ?? []).filter(({ name }) => !outputs.some((output) => output.name === name));
  return { predict, outputs: [...inherited, ...outputs], predictedType, tree: isBare ? core.tree : undefined };
}

function compileSegment(segment: Element, outer: Scope, outerTarget: Element | undefined): Model {
  const element = segment.one(...MODELS);
  const { dictionary } = outer.layout;
  const scope = new Scope(outer.layout, outer);
  const { active, target } = miningFieldsOf(element);
  for (const miningField of active) {
    const name = miningField.required('name');
    const source = outer.field(miningField, 'name');
    const treat = treatmentOf(miningField, dictionary.get(name), source.type, true);
    if (!treat) continue;
    const { slot } = scope.define(name, source.type, source.order);
    scope.steps.push((frame) => frame.set(slot, treat(frame.get(source.slot))));
  }
  return compileModel(element, scope, (target && dictionary.get(target.required('name'))) ?? outerTarget);
}
