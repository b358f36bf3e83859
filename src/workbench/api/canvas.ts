import type { Draft, Json } from './common.js';

/** How to ask for a value. Any single value may also be text with `${…}`. */
export type Control = { readonly description?: string | undefined; readonly default?: Json | undefined } & (
  | { readonly kind: 'text' | 'flag' }
  | { readonly kind: 'number'; readonly minimum: number; readonly maximum: number }
  | { readonly kind: 'choice'; readonly choices: readonly string[] }
  /** The value is an array. */
  | { readonly kind: 'list'; readonly item: Control }
  /** The value is an array of `[key, value]`, in order. */
  | { readonly kind: 'pairs'; readonly value: Control }
  /** The value is an object. Members that are absent, null, `''` or `[]` are not written. */
  | { readonly kind: 'group'; readonly members: readonly Member[] }
);

export interface Member {
  readonly name: string;
  readonly required: boolean;
  readonly control: Control;
}

export interface StageKinds {
  readonly kinds: readonly {
    readonly key: string;
    readonly role: 'origin' | 'stage' | 'destination';
    readonly description: string;
    readonly form: Control;
  }[];
  /** What every stage takes beside its own settings, but for `name` and `from`. */
  readonly common: readonly Member[];
}

export type PipelineEdit =
  /**
   * A stage goes in after `after` (or its `lane`), and takes over those who read that; a destination only joins them.
   * By default that is the end, before a last destination. An origin replaces the present one.
   */
  | {
      readonly kind: 'add';
      readonly key: string;
      readonly settings?: Json;
      readonly name?: string;
      readonly after?: string;
      readonly lane?: string;
    }
  | { readonly kind: 'connect' | 'disconnect'; readonly from: string; readonly lane?: string; readonly to: string }
  /** Values are whole, in the shape of the stage's `form`. Only what differs is rewritten. */
  | {
      readonly kind: 'configure';
      readonly stage: string;
      readonly settings?: Json;
      readonly common?: Readonly<Record<string, Json>>;
    }
  | { readonly kind: 'rename'; readonly stage: string; readonly name: string }
  /** Those who read it then read what it read. */
  | { readonly kind: 'remove'; readonly stage: string };

export interface AggregationRequest extends Draft {
  /** The name of a stream, or of a pipeline's stage. */
  readonly from: string;
  readonly aggregate: string;
  /** The field for each of its arguments. */
  readonly inputs: readonly string[];
  readonly output: string;
  /** What the aggregate gets as `ctx.parameter`. For an app, that adds an alias to millrace.yaml on disk. */
  readonly parameter?: string;
  /** As after `#window.`: `length(10)`, `timeBatch(1 min)`. Without it, all events so far. */
  readonly window?: string;
  readonly groupBy?: readonly string[];
  /** The new stream's or stage's name. By default one is made up. */
  readonly into?: string;
}

export interface Edited {
  readonly text: string;
  /** The node that was added or changed. */
  readonly node?: string | undefined;
}
