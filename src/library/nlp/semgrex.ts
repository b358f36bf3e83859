import { ValueError } from '../../sdk/index.js';
import { type Dependency, dependenciesOf, RELATIONS, type Relation } from './grammar.js';
import { PatternReader, type TokenTest } from './pattern-reader.js';
import type { Sentence, Token } from './tokens.js';

interface Node {
  readonly test: TokenTest;
  readonly name: string | undefined;
  readonly links: Link[];
}

interface Link {
  readonly mode: 'required' | 'optional' | 'absent';
  /** True for `>`, where the node that has the link is the governor. */
  readonly downward: boolean;
  readonly relations: ReadonlySet<Relation>;
  readonly name: string | undefined;
  readonly node: Node;
}

/** What each name stands for: a token, or the name of a relation. */
type Bindings = ReadonlyMap<string, Token | string>;

/** Other names that versions of CoreNLP have for the relations. */
const SYNONYMS: Partial<Record<Relation, readonly string[]>> = {
  nsubjpass: ['nsubj:pass'],
  agent: ['nmod:agent', 'obl:agent'],
  dobj: ['obj'],
  auxpass: ['aux:pass'],
  nummod: ['num'],
  compound: ['nn'],
};

const REFUSED = [
  [/^(?:\d+,\d+\s*)?(?:>>|<<)/, 'a chain of relations'],
  [/^(?:[<>][+-]{1,2}|\$[+-]{1,2}|\.\.?|--?)/, 'a relation of word order'],
  [/^(?:==|@|<>)/, 'the operator'],
  [/^[[|]/, 'a choice of relations or nodes'],
  [/^:/, 'a partition'],
] as const;

const MOST_STEPS = 200_000;

/** A Semgrex pattern, over the relations that `grammar.ts` finds. */
export class GraphPattern {
  /** Those of nodes and relations, in the order written. */
  readonly names: string[] = [];
  private readonly reader: PatternReader;
  private readonly root: Node;

  constructor(source: string) {
    this.reader = new PatternReader(source);
    this.root = this.linked();
    if (!this.reader.done) this.reader.fail('a relation');
  }

  /** For each match, the word or relation that each name stands for. */
  matches(sentence: Sentence): (string | null)[][] {
    const search = new Search(dependenciesOf(sentence));
    const wordOf = (bound: Token | string | undefined): string | null =>
      typeof bound === 'object' ? bound.word : (bound ?? null);
    return sentence
      .flatMap((token) => search.node(this.root, token, new Map()))
      .map((bindings) => this.names.map((name) => wordOf(bindings.get(name))));
  }

  private linked(): Node {
    const { reader } = this;
    const node = this.node();
    for (;;) {
      const sign = reader.take(/^&?\s*([!?])?/)?.[1];
      reader.refuseAny(REFUSED);
      const arrow = (sign ? reader.expect(/^[<>]/, '">" or "<"') : reader.take(/^[<>]/))?.[0];
      if (!arrow) return node;
      const mode = sign === '!' ? 'absent' : sign ? 'optional' : 'required';
      node.links.push({
        mode,
        downward: arrow === '>',
        relations: this.relations(),
        name: this.name(),
        node: this.node(),
      });
    }
  }

  private node(): Node {
    const { reader } = this;
    if (reader.take(/^\(/)) {
      const node = this.linked();
      reader.expect(/^\)/, '")"');
      return node;
    }
    reader.refuseAny([...REFUSED, [/^\{\s*[$#]\s*\}/, 'the root or empty node']]);
    const negated = reader.expect(/^!?\s*\{/, 'a node, such as {} or {lemma:buy},')[0].startsWith('!');
    const test = reader.attributes();
    return { test: (token) => test(token) !== negated, name: this.name(), links: [] };
  }

  private name(): string | undefined {
    const name = this.reader.take(/^=\s*([A-Za-z_]\w*)/)?.[1];
    if (name === 'match') this.reader.refuse('the name match, that of the first column');
    if (name !== undefined && !this.names.includes(name)) this.names.push(name);
    return name;
  }

  /** Each alternative must fit a relation, or else part of the pattern would silently never match. */
  private relations(): Set<Relation> {
    const { reader } = this;
    const source = reader.takeRegex() ?? reader.take(/^[A-Za-z][\w:]*/)?.[0] ?? '.*';
    const fitting = (regex: string): Relation[] => {
      const test = reader.regexTest(regex);
      const found = RELATIONS.filter((relation) => test(relation) || SYNONYMS[relation]?.some(test));
      return found.length > 0 ? found : reader.refuse(`the relation ${regex}`, `There are ${RELATIONS.join(', ')}`);
    };
    const ungrouped = source.replace(/^\((?:\?:)?([^()]*)\)$/, '$1');
    return new Set((/[([]/.test(ungrouped) ? [source] : ungrouped.split('|')).flatMap(fitting));
  }
}

/** A name that is written twice must stand for the same thing. */
function bind(bindings: Bindings, name: string | undefined, value: Token | string): Bindings | undefined {
  if (name === undefined || bindings.get(name) === value) return bindings;
  return bindings.has(name) ? undefined : new Map(bindings).set(name, value);
}

class Search {
  private readonly byGovernor = new Map<Token, Dependency[]>();
  private readonly byDependent = new Map<Token, Dependency[]>();
  private steps = 0;

  constructor(dependencies: readonly Dependency[]) {
    for (const each of dependencies) {
      if (!this.byGovernor.get(each.governor)?.push(each)) this.byGovernor.set(each.governor, [each]);
      if (!this.byDependent.get(each.dependent)?.push(each)) this.byDependent.set(each.dependent, [each]);
    }
  }

  node({ test, name, links }: Node, token: Token, given: Bindings): Bindings[] {
    if (++this.steps > MOST_STEPS)
      throw new ValueError(`the pattern needs more than ${MOST_STEPS} steps for a sentence`);
    const named = test(token) ? bind(given, name, token) : undefined;
    let matches = named ? [named] : [];
    for (const link of links) {
      matches = matches.flatMap((bindings) => {
        const found = this.link(link, token, bindings);
        if (found.length === 0) return link.mode === 'required' ? [] : [bindings];
        return link.mode === 'absent' ? [] : found;
      });
    }
    return matches;
  }

  private link({ downward, relations, name, node }: Link, token: Token, given: Bindings): Bindings[] {
    const candidates = (downward ? this.byGovernor : this.byDependent).get(token) ?? [];
    return candidates.flatMap(({ relation, governor, dependent }) => {
      const named = relations.has(relation) ? bind(given, name, relation) : undefined;
      return named ? this.node(node, downward ? dependent : governor, named) : [];
    });
  }
}
