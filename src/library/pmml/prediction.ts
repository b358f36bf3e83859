import type { Frame, Layout, Scope } from './scope.js';
import type { Value } from './values.js';
import type { Element } from './xml.js';

/** By the position of each category in `Layout.labels`. A model leaves a gap for one that it does not know. */
export type Shares = readonly (number | undefined)[];

/** All that a model says of a row. Outputs pick from it. */
export interface Prediction {
  /** A number for a regression; else the category or the cluster, as a text. */
  readonly value: Exclude<Value, null>;
  readonly probabilities?: Shares | undefined;
  readonly confidences?: Shares | undefined;
  /** The node, rule or cluster that decided. */
  readonly entity?: string | undefined;
  readonly displayValue?: string | undefined;
  /** The distance or similarity to each cluster. */
  readonly affinities?: ReadonlyMap<string, number>;
  readonly reasonCodes?: readonly string[];
}

/** Null is a missing prediction. */
export type Predict = (frame: Frame) => Prediction | null;

/** What the compiler of one kind of model works from. */
export interface ModelSource {
  readonly element: Element;
  readonly scope: Scope;
  readonly classifies: boolean;
  /** The `<DataField>` of the target, if it has one. */
  readonly target: Element | undefined;
}

export const numeric = (value: number): Prediction | null => (Number.isNaN(value) ? null : { value });

/** The position of the greatest share, or -1 if none is a number. The first wins a tie. */
export function greatest(shares: Shares): number {
  let best = -1;
  let most = -Infinity;
  for (let index = 0; index < shares.length; index++) {
    const share = shares[index];
    if (share !== undefined && share > most) {
      best = index;
      most = share;
    }
  }
  return best;
}

export function likeliest({ labels }: Layout, probabilities: Shares): Prediction | null {
  const value = labels[greatest(probabilities)];
  return value === undefined || probabilities.includes(Number.NaN) ? null : { value, probabilities };
}

/** Puts shares at the positions of their categories. */
export function spread(positions: readonly number[], shares: readonly number[]): Shares {
  const spreadOut: (number | undefined)[] = [];
  for (const [index, position] of positions.entries()) spreadOut[position] = shares[index];
  return spreadOut;
}

/** Makes predictions from the probabilities of these categories. */
export function classifier(layout: Layout, categories: readonly string[]): (shares: number[]) => Prediction | null {
  const positions = categories.map((category) => layout.labelIndex(category));
  return (shares) => likeliest(layout, spread(positions, shares));
}
