import { JsonPath } from '../../library/json/path.js';
import { setEntry } from '../../library/shared/containers.js';
import { describeValue, isPlainObject, ValueError } from '../../sdk/index.js';

/** The JSONPath of a `json-eval(…)`, with the edits that Enrich makes. A missing definite path is an error. */
export class JsonEval {
  private readonly path: JsonPath;

  constructor(readonly text: string) {
    this.path = new JsonPath(text);
  }

  get isRoot(): boolean {
    return /^\$\.?$/.test(this.text);
  }

  /** `undefined` if a definite path is missing. */
  find(document: unknown): unknown {
    const value = this.path.read(document, true);
    return value === undefined && this.path.lists ? [] : value;
  }

  read(document: unknown): unknown {
    const value = this.find(document);
    return value === undefined ? this.missing() : value;
  }

  update(document: unknown, change: (value: unknown) => unknown): void {
    for (const { parent, step } of this.places(document)) parent[step] = change(parent[step]);
  }

  remove(document: unknown): void {
    if (this.isRoot) throw new ValueError('the whole payload cannot be removed or moved');
    const lists = new Set<unknown[]>();
    for (const { parent, step } of this.places(document)) {
      if (Array.isArray(parent)) lists.add(parent);
      delete parent[step];
    }
    // The holes are closed only now, so that no index has moved meanwhile.
    for (const list of lists) {
      let length = 0;
      for (const member of Object.values(list)) list[length++] = member;
      list.length = length;
    }
  }

  /** The renamed key moves to the end. */
  rename(document: unknown, key: string): void {
    for (const { parent, step } of this.places(document)) {
      if (!isPlainObject(parent)) throw new ValueError(`${describeValue(this.text)} does not end in a key`);
      const value = parent[step];
      delete parent[step];
      setEntry(parent, key, value);
    }
  }

  private places(document: unknown) {
    const places = [...this.path.places([document])];
    return places.length > 0 || this.path.lists ? places : this.missing();
  }

  private missing(): never {
    throw new ValueError(`the JSON has nothing at ${describeValue(this.text)}`);
  }
}

/** What stands inside `json-eval(…)`, if the text is one. */
export function jsonEvalIn(text: string): string | undefined {
  return /^json-eval\((.*)\)$/s.exec(text.trim())?.[1]?.trim();
}

/** Cuts at the commas that stand outside brackets and quotes. */
export function splitPaths(text: string): string[] {
  const paths = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|./gs)) {
    if (token === '[' || token === '(') depth++;
    if (token === ']' || token === ')') depth--;
    if (token === ',' && depth === 0) paths.push('');
    else paths[paths.length - 1] += token;
  }
  return paths.map((path) => path.trim());
}
