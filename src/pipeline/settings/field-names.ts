import { matchNames } from '../../connectors/values/names.js';
import type { FieldPath } from '../../library/el/record/index.js';
import { parseSegments } from '../../library/el/record/path-syntax.js';
import type { Field, Logger } from '../../sdk/index.js';
import { CommandError } from '../files/exit.js';

/** A path that is written out as the first argument of a `record:` function. */
const PATH_ARGUMENT = /\brecord:\w+\(\s*(['"])(\/(?:\\.|(?!\1)[^\\])*)\1/g;

/** The first names of the field paths that are written out in a pipeline. */
export class FieldNames {
  private readonly names = new Set<string>();
  private readonly made = new Set<string>();
  private readonly patterns: ((name: string) => boolean)[] = [];

  notePath(path: string): void {
    try {
      const [first] = parseSegments(path);
      if (first?.kind === 'name' && (first.quoted || !/[*?]/.test(first.name))) this.names.add(first.name);
    } catch {
      // Whatever uses the path says what is wrong with it.
    }
  }

  noteExpression(text: string): void {
    for (const [, , path = ''] of text.matchAll(PATH_ARGUMENT)) this.notePath(path.replace(/\\(.)/g, '$1'));
  }

  has(name: string): boolean {
    return this.names.has(name) || this.made.has(name);
  }

  /** A stage puts a value at this path. */
  noteMade({ last }: FieldPath): void {
    if (typeof last === 'string') this.made.add(last);
  }

  madeSoFar(): ReadonlySet<string> {
    return new Set(this.made);
  }

  /** A column that a pattern finds keeps its spelling. */
  notePattern(finds: (name: string) => boolean): void {
    this.patterns.push(finds);
  }

  /** A path is exact, so under a header in other letters `mask` or `convert` would find nothing, and say nothing. */
  respell(columns: readonly Field[], file: string, logger: Logger): Field[] {
    const [names, own] = [[...this.names], columns.map(({ name }) => name)];
    const spellings = new Map<string, string>();
    for (const [index, positions] of matchNames(names, own).entries()) {
      const name = names[index] as string;
      const [column, another] = positions
        .map((position) => own[position] as string)
        .filter((each) => each !== name && !spellings.has(each) && !this.patterns.some((finds) => finds(each)));
      if (column === undefined) continue;
      if (another !== undefined)
        throw new CommandError(`${file}: /${name} may mean the column "${column}" or "${another}". Rename one`);
      spellings.set(column, name);
      logger.warn(`${file}: the column "${column}" is read as /${name}, which the pipeline has`);
    }
    return columns.map((field) => ({ ...field, name: spellings.get(field.name) ?? field.name }));
  }
}
