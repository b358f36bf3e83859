import { createRequire } from 'node:module';
import type { JSONPathNodeList, JSONPathQuery, JSONValue } from 'json-p3';
import { DEEPEST_VALUE, isPlainObject, ValueError } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { isMap, valueAt } from '../shared/containers.js';
import { plainCopy } from './documents.js';
import { JaywayRewriter, type Rewritten, type Step } from './jayway.js';
import { lengthOf } from './operators.js';

/** Scans and unions in a row multiply their matches, so a short path could fill the memory. */
const MOST_MATCHES = 1_000_000;

function follow(document: unknown, steps: readonly Step[]): unknown {
  let value = document;
  for (const step of steps) {
    if (typeof step === 'number') value = Array.isArray(value) ? value.at(step) : undefined;
    else value = isMap(value) ? valueAt(value, step) : undefined;
  }
  return value;
}

function holdsMap(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsMap);
  return isPlainObject(value) ? Object.values(value).some(holdsMap) : value instanceof Map;
}

function compileQuery(source: string, { comparisons }: JaywayRewriter): JSONPathQuery {
  const { JSONPathEnvironment, FunctionExpressionType: Types }: typeof import('json-p3') = createRequire(
    import.meta.url,
  )('json-p3');
  const environment = new JSONPathEnvironment({ maxRecursionDepth: DEEPEST_VALUE + 2 });
  environment.functionRegister.set('test', {
    argTypes: [Types.ValueType, Types.NodesType, Types.NodesType],
    returnType: Types.LogicalType,
    call: (index: number, left: JSONPathNodeList, right: JSONPathNodeList) =>
      comparisons[index]?.(left.values(), right.values()),
  });
  return environment.compile(`$${source}`);
}

/** A path in Jayway's syntax. One that leads to a single place is followed directly, and json-p3 runs the others. */
export class JsonPath {
  private readonly path: Rewritten;
  private readonly query: JSONPathQuery | undefined;

  constructor(text: string) {
    const rewriter = new JaywayRewriter(text);
    this.path = rewriter.whole();
    this.query = this.path.definite ? undefined : compileQuery(this.path.source, rewriter);
  }

  /** Whether `read` gives a list of matches. */
  get lists(): boolean {
    return !this.path.definite && !this.path.measures;
  }

  /** The value, or the list of matches. Undefined if the path is missing. Only a `parsed` document surely has no `Map`. */
  read(document: unknown, parsed: boolean): unknown {
    let value = follow(document, this.path.steps);
    if (this.query && value !== undefined) {
      value = this.matches(!parsed && holdsMap(document) ? plainCopy(document) : document).map((match) => match.value);
    }
    return this.path.measures ? lengthOf(value) : value;
  }

  /** Replaces each value that the path leads to, in a document with no `Map`, and gives the document. */
  update(document: unknown, change: (value: unknown) => unknown): unknown {
    const holder = [document];
    // The property is the parent's own, so even `__proto__` is assigned as data.
    for (const { parent, step } of this.places(holder)) parent[step] = change(parent[step]);
    return holder[0];
  }

  /** Where the values are that the path leads to, each found when it is asked for. The document is `holder[0]`. */
  *places(holder: readonly unknown[]): Generator<{ readonly parent: Record<Step, unknown>; readonly step: Step }> {
    if (this.path.measures) throw new ValueError('a length cannot be set');
    for (const place of this.query ? this.matches(holder[0]).map(({ location }) => location) : [this.path.steps]) {
      const steps = [0, ...place];
      const last = steps.pop() as Step;
      const parent = follow(holder, steps) as Record<Step, unknown> & unknown[];
      if (follow(parent, [last]) !== undefined)
        yield { parent, step: typeof last === 'number' && last < 0 ? parent.length + last : last };
    }
  }

  private matches(document: unknown): { readonly value: unknown; readonly location: readonly Step[] }[] {
    const matches = [];
    for (const match of this.query?.lazyQuery(document as JSONValue) ?? []) {
      if (matches.push(match) > MOST_MATCHES) throw new ValueError(`the path has more than ${MOST_MATCHES} matches`);
    }
    return matches;
  }
}

export const jsonPath: (text: string) => JsonPath = cached((text) => new JsonPath(text));
