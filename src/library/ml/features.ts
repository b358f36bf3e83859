import { ArgumentError, type CallSite, type Params } from '../../sdk/index.js';

/** The settings come before the features, so each choice of them is an overload. The longest is tried first. */
export function overloads(first: Params, choices: readonly Params[]): Params[] {
  return choices.map((settings) => ({ ...first, ...settings, '...features': 'double?' }));
}

/** The names of the attributes that a learner reads. */
export function featureNames({ args }: CallSite): string[] {
  const features = args.filter(({ name }) => name === 'features');
  if (features.length === 0) throw new Error('it needs at least one feature');
  if (features.some(({ constant }) => constant))
    throw new ArgumentError('features', 'must be attributes, not constants');
  return features.map(({ field }, index) => field?.name ?? `feature${index + 1}`);
}

/** One null or infinity would spoil a model for good. */
export function finite(value: unknown, parameter: string): number {
  if (Number.isFinite(value)) return value as number;
  throw new ArgumentError(parameter, `must be finite, got ${value}`);
}

/** Takes the features from the end of a call's arguments. */
export function pointReader(site: CallSite): (args: readonly unknown[]) => number[] {
  const count = featureNames(site).length;
  return (args) => args.slice(-count).map((value) => finite(value, 'features'));
}

export function setting(
  { constants }: CallSite,
  parameter: string,
  standard: number,
  [isValid, rule]: readonly [isValid: (value: number) => boolean, rule: string],
): number {
  const value = Number(constants[parameter] ?? standard);
  if (!isValid(value)) throw new ArgumentError(parameter, `must be ${rule}, got ${value}`);
  return value;
}

export const POSITIVE = [(value: number) => value > 0, 'above 0'] as const;

export const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((total, value, index) => total + value * (b[index] as number), 0);
