import { type Curve, fromCumulative, INVERSE_LINKS, logistic, softmax } from '../curves.js';
import { listedValues } from '../inputs.js';
import { classifier, type ModelSource, numeric, type Predict } from '../prediction.js';
import type { Scope } from '../scope.js';
import { literal } from '../values.js';
import type { Element } from '../xml.js';
import type { Term } from './regression.js';

function inverseLink(element: Element): Curve {
  const [power, dispersion] = [element.number('linkParameter', 0), element.number('distParameter', 1)];
  return element.pick<Curve>('linkFunction', {
    ...INVERSE_LINKS,
    identity: (x) => x,
    log: Math.exp,
    logc: (x) => 1 - Math.exp(x),
    negbin: (x) => 1 / (dispersion * Math.expm1(-x)),
    oddspower: power === 0 ? logistic : (x) => 1 / (1 + (1 + power * x) ** (-1 / power)),
    power: power === 0 ? Math.exp : (x) => x ** (1 / power),
  });
}

/** For each parameter, the factors whose product is its column of the design matrix. */
function parametersOf(element: Element, scope: Scope): Map<string, Term[]> {
  const namesIn = (list: string, kind: string): string[] =>
    (element.first(list)?.all(kind) ?? []).map((member) => member.required('name'));
  const parameters = new Map(namesIn('ParameterList', 'Parameter').map((name): [string, Term[]] => [name, []]));
  const [factors, covariates] = [namesIn('FactorList', 'Predictor'), namesIn('CovariateList', 'Predictor')];
  for (const cell of element.one('PPMatrix').all('PPCell')) {
    const terms = parameters.get(cell.required('parameterName')) ?? cell.fail('names an unknown parameter');
    const predictor = cell.required('predictorName');
    if (factors.includes(predictor)) {
      const { slot, type } = scope.field(cell, 'predictorName');
      const category = literal(cell, cell.required('value'), type);
      terms.push((frame) => (frame.get(slot) === null ? Number.NaN : Number(frame.get(slot) === category)));
    } else if (covariates.includes(predictor)) {
      const [slot, exponent] = [scope.numberSlot(cell, 'predictorName'), cell.number('value')];
      terms.push((frame) => frame.number(slot) ** exponent);
    } else cell.fail(`names "${predictor}", which is neither a factor nor a covariate`);
  }
  return parameters;
}

/** The offset or the trials, which are given as a field or as a number. */
function settingOf(element: Element, scope: Scope, name: string, standard: number): Term {
  const value = element.number(`${name}Value`, standard);
  if (element.optional(`${name}Variable`) === undefined) return () => value;
  const slot = scope.numberSlot(element, `${name}Variable`);
  return (frame) => frame.number(slot);
}

export function generalRegression({ element, scope, classifies, target }: ModelSource): { predict: Predict } {
  const kinds = classifies ? ['multinomialLogistic', 'ordinalMultinomial'] : ['regression', 'generalLinear'];
  const kind = element.word('modelType', [...kinds, 'generalizedLinear']);
  const parameters = parametersOf(element, scope);
  const cells = element
    .one('ParamMatrix')
    .all('PCell')
    .map((cell) => ({
      category: cell.optional('targetCategory'),
      beta: cell.number('beta'),
      terms: parameters.get(cell.required('parameterName')) ?? cell.fail('names an unknown parameter'),
    }));
  const offset = settingOf(element, scope, 'offset', 0);
  const trials = settingOf(element, scope, 'trials', 1);
  const reference = element.optional('targetReferenceCategory');

  /** A cell without a category counts for all. */
  function linear(category?: string): Term {
    const own = cells.filter((cell) => !classifies || (cell.category ?? category) === category);
    return (frame) => {
      let total = offset(frame);
      for (const { beta, terms } of own) total += terms.reduce((product, term) => product * term(frame), beta);
      return total;
    };
  }

  if (kind !== 'generalizedLinear') element.word('linkFunction', ['identity', 'logit'], 'identity');
  if (!classifies) {
    const [score, curve] = [linear(), kind === 'generalizedLinear' ? inverseLink(element) : undefined];
    return { predict: (frame) => numeric(curve ? curve(score(frame)) * trials(frame) : score(frame)) };
  }

  const scored = cells.flatMap(({ category }) => category ?? []);
  const all = [...new Set([...(target ? listedValues(target) : []), ...scored, ...(reference ? [reference] : [])])];
  const last = kind === 'ordinalMultinomial' ? undefined : (reference ?? all.findLast((one) => !scored.includes(one)));
  const categories = last === undefined ? all : [...all.filter((category) => category !== last), last];
  if (categories.length < 2 || (kind === 'generalizedLinear' && categories.length > 2)) {
    element.fail(`modelType="${kind}" cannot have ${categories.length} target categories`);
  }
  const classify = classifier(scope.layout, categories);
  if (kind === 'multinomialLogistic') {
    const scores = categories.map((category): Term => (category === last ? () => 0 : linear(category)));
    return { predict: (frame) => classify(softmax(scores.map((score) => score(frame)))) };
  }
  const scores = categories.slice(0, -1).map(linear);
  const curve: Curve =
    kind === 'generalizedLinear' ? inverseLink(element) : element.pick('cumulativeLink', INVERSE_LINKS);
  return { predict: (frame) => classify(fromCumulative(scores.map((score) => curve(score(frame))))) };
}
