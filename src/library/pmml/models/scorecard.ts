import { innerExpression } from '../expressions.js';
import { predicateOf } from '../predicates.js';
import type { ModelSource, Predict } from '../prediction.js';
import type { Frame, Scope } from '../scope.js';
import type { Value } from '../values.js';
import type { Element } from '../xml.js';

function pointsOf(attribute: Element, scope: Scope): (frame: Frame) => Value {
  const complex = attribute.first('ComplexPartialScore');
  const points = attribute.number('partialScore', complex && 0);
  return complex ? innerExpression(complex, scope).evaluate : () => points;
}

export function scorecard({ element, scope, classifies }: ModelSource): { predict: Predict } {
  if (classifies) element.fail('functionName="classification" is not supported');
  const initial = element.number('initialScore', 0);
  const explains = element.flag('useReasonCodes', true);
  const sign = element.pick('reasonCodeAlgorithm', { pointsBelow: 1, pointsAbove: -1 }, 'pointsBelow');
  const commonBaseline = element.optionalNumber('baselineScore');
  const characteristics = element
    .one('Characteristics')
    .all('Characteristic')
    .map((characteristic, index) => {
      const commonCode = characteristic.optional('reasonCode');
      return {
        name: characteristic.optional('name') ?? String(index + 1),
        baseline: characteristic.optionalNumber('baselineScore') ?? commonBaseline,
        attributes: characteristic.all('Attribute').map((attribute) => ({
          applies: predicateOf(attribute, scope).test,
          pointsFor: pointsOf(attribute, scope),
          code: attribute.optional('reasonCode') ?? commonCode,
        })),
      };
    });

  const predict: Predict = (frame) => {
    let value = initial;
    const gaps = new Map<string, number>();
    for (const { name, baseline, attributes } of characteristics) {
      const attribute = attributes.find(({ applies }) => applies(frame));
      if (!attribute) throw new Error(`no attribute of the scorecard's characteristic ${name} fits`);
      const { code, pointsFor } = attribute;
      const points = pointsFor(frame);
      if (points === null) return null;
      value += Number(points);
      if (explains && code !== undefined && baseline !== undefined) {
        gaps.set(code, (gaps.get(code) ?? 0) + sign * (baseline - Number(points)));
      }
    }
    const reasons = [...gaps].filter(([, gap]) => gap >= 0).sort((a, b) => b[1] - a[1]);
    return { value, reasonCodes: reasons.map(([code]) => code) };
  };
  return { predict };
}
