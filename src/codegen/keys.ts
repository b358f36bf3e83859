import type { Expr } from '../plan/expression.js';
import { isIntegral } from '../sdk/index.js';
import type { Build } from './build.js';
import { type Code, commaList, joined, js, lines } from './code.js';
import { emitKey, type Inputs } from './expression.js';

/** A key of a runtime `KeyMap`, with its parts in variables. */
export interface Key {
  readonly evaluate: Code;
  readonly parts: readonly Code[];
  /** The key as `KeyMap` stores it. With several parts this makes an array. */
  readonly whole: Code;
  /** Conditions that hold if it can equal another key, which null and NaN never do. */
  readonly comparable: readonly Code[];
  /** What the map holds for the key, or `undefined`. */
  lookUp(map: Code): Code;
}

const mayBeNaN = (expr: Expr | undefined): boolean => expr?.type !== 'string' && !isIntegral(expr?.type ?? 'any');

export function evaluateKey(exprs: readonly Expr[], inputs: Inputs, build: Build): Key {
  const parts = exprs.map(() => build.module.name('key'));
  // A map without a key has the one entry, under null.
  const path = parts.length > 0 ? parts : [js`null`];
  return {
    evaluate: lines(exprs.map((expr, index) => js`const ${parts[index]} = ${emitKey(expr, inputs, build)};`)),
    parts,
    comparable: parts.map(
      (part, index) => js`${part} !== null${mayBeNaN(exprs[index]) && js` && ${part} === ${part}`}`,
    ),
    whole: path.length === 1 ? lines(path) : js`[${commaList(path)}]`,
    lookUp: (map) =>
      js`${map}.root.${joined(
        path.map((part) => js`get(${part})`),
        js`?.`,
      )}`,
  };
}
