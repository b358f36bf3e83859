import { createRequire } from 'node:module';

type Node = { readonly type: string; readonly start: number; readonly end: number } & Readonly<Record<string, unknown>>;

/** A top-level statement of a script. */
interface Statement {
  readonly node: Node;
  readonly declares: readonly string[];
  /** Its identifiers, literals and property names, in order. */
  readonly words: readonly Word[];
  /** The names through which it may change something while the script loads. */
  readonly touches: readonly string[];
}

interface Word {
  readonly node: Node;
  readonly role: 'use' | 'binding' | 'text' | 'left out';
  /** Where the outermost function around it starts. Outside any, it runs while the script loads. */
  readonly scope: number | undefined;
}

export interface CodePrint {
  readonly digest: string;
  /** The strings and the names of properties in that code. */
  readonly texts: readonly string[];
}

/** What a definition says of itself that no state depends on. */
const INCIDENTAL = new Set(['description', 'examples', 'migrate']);

/** Every app imports this file, but few need a digest, so what that takes is loaded late. */
export function digest(contents: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(contents).digest('base64url').slice(0, 22);
}

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null && 'type' in value;
const nameOf = (node: unknown): string => (isNode(node) ? String(node.name) : '');
const namesIn = (words: readonly Word[]): string[] =>
  words.filter(({ role }) => role === 'use' || role === 'binding').map(({ node }) => nameOf(node));

/**
 * Digests of the parts of a bundled script. A name's digest covers its declaration, all that this refers to, and
 * the statements that could change any of those while the script loads. It leaves out layout, comments and variables'
 * names, which the bundler changes when other files do. It relies on the bundler never shadowing a top-level name.
 */
export class ScriptPrints {
  private readonly statements: readonly Statement[];
  private readonly declarations = new Map<string, Statement[]>();
  /** The bundler's helpers and the imports from outside, which every file shares and none changes. */
  private readonly inert = new Set<string>();

  constructor(private readonly code: string) {
    const { parseSync } = createRequire(import.meta.url)('oxc-parser') as typeof import('oxc-parser');
    const body = parseSync('script.cjs', code).program.body as unknown as Node[];
    const nodes = body.flatMap((node) => (node.type === 'VariableDeclaration' ? (node.declarations as Node[]) : node));
    for (const node of nodes) {
      const source = code.slice(node.start, Math.min(node.end, node.start + 200));
      if (/^(__\w+ =|\w+ = (__toESM\()?require\()/.test(source)) this.inert.add(nameOf(node.id));
    }
    this.statements = nodes.map((node) => this.read(node));
    for (const statement of this.statements)
      for (const name of statement.declares)
        this.declarations.set(name, [...(this.declarations.get(name) ?? []), statement]);
  }

  of(name: string | undefined): CodePrint {
    if (name === undefined || !this.declarations.has(name))
      return { digest: digest(this.code), texts: textsIn(this.statements) };
    const reached = this.reach([name]);
    const effects = this.statements.map((each) => ({ each, reaches: [...this.reach(each.touches)] }));
    for (let size = 0; size < reached.size; ) {
      size = reached.size;
      for (const { each, reaches } of effects) {
        if (reaches.some((other) => reached.has(other) && !this.inert.has(other.declares[0] ?? '')))
          this.reach(namesIn(each.words), reached.add(each));
      }
    }
    const numbers = new Map<string, number>();
    const spelt = Array.from(reached, (statement) => this.spell(statement, numbers));
    return { digest: digest(spelt.join('\n')), texts: textsIn([...reached]) };
  }

  private reach(names: readonly string[], reached = new Set<Statement>()): Set<Statement> {
    const wanted = new Set(names);
    for (const name of wanted) {
      for (const statement of this.declarations.get(name) ?? []) {
        reached.add(statement);
        if (!this.inert.has(name)) for (const other of namesIn(statement.words)) wanted.add(other);
      }
    }
    return reached;
  }

  private read(node: Node): Statement {
    const isDefinition = isNode(node.init) && this.code.startsWith('(0, import_sdk', node.init.start);
    const words = wordsOf(node, isDefinition);
    const eager = words.filter(({ scope }) => scope === undefined);
    const declares = namesIn(eager.filter(({ role }) => role === 'binding'));
    const uses = namesIn(words);
    // The bundler's own statements: one lists a module's exports, and one hands all modules over.
    if (!node.id && uses[0] === '__export') return { node, words, declares: uses.slice(1, 2), touches: [] };
    if (!node.id) return { node, words, declares, touches: uses[0] === 'module' ? [] : uses };
    const calls = eager.some(
      ({ node: word, role }) =>
        role === 'use' &&
        !this.inert.has(nameOf(word)) &&
        !/^(Map|Set)$/.test(nameOf(word)) &&
        /^(\.[\w$]+)*(\(|\s[-+*/|&?]*=[^=>]|\+\+|--)/.test(this.code.slice(word.end, word.end + 200)),
    );
    return { node, words, declares, touches: calls ? namesIn(eager.filter(({ role }) => role === 'use')) : [] };
  }

  private spell({ node, words, declares }: Statement, numbers: Map<string, number>): string {
    if (declares[0]?.startsWith('__') && this.inert.has(declares[0])) return declares[0];
    const bound = new Set(namesIn(words.filter(({ role }) => role === 'binding')));
    const locals = new Map<string, number>();
    const numbered = (known: Map<string, number>, name: string): number =>
      known.get(name) ?? known.set(name, known.size).size - 1;
    const between = (from: number, to: number): string =>
      this.code.slice(from, to).replace(/\/\*[\s\S]*?\*\/|\/\/.*|\s/g, '');
    let text = '';
    let at = node.start;
    for (const { node: word, role, scope } of words) {
      const name = nameOf(word);
      // `{ a }` becomes `{ a: a2 }` when the bundler renames a.
      text += word.start < at ? ':' : between(at, word.start);
      at = word.end;
      if (role === 'left out') {
        // Its comma goes with it.
        if (this.code[at] === ',') at++;
        else text = text.replace(/,$/, '');
        continue;
      }
      if (role !== 'text' && this.declarations.has(name)) text += `‹${numbered(numbers, name)}›`;
      else if (role !== 'text' && bound.has(name)) text += `«${numbered(locals, `${scope} ${name}`)}»`;
      else text += JSON.stringify(this.code.slice(word.start, word.end));
    }
    return text + between(at, node.end);
  }
}

function textsIn(statements: readonly Statement[]): string[] {
  const nodes = statements.flatMap(({ words }) => words.flatMap(({ node, role }) => (role === 'text' ? node : [])));
  return nodes.map(({ type, name, value }) =>
    String(type === 'TemplateElement' ? (value as { raw: string }).raw : (name ?? value)),
  );
}

function wordsOf(statement: Node, isDefinition: boolean): Word[] {
  const words: Word[] = [];
  const [options] = (isDefinition && ((statement.init as Node).arguments as Node[] | undefined)) || [];
  const ownProperties = new Set(options?.properties as Node[] | undefined);
  const visit = (node: unknown, role: Word['role'], scope: number | undefined): void => {
    if (Array.isArray(node)) for (const each of node) visit(each, role, scope);
    if (!isNode(node)) return;
    if (ownProperties.has(node) && INCIDENTAL.has(nameOf(node.key))) words.push({ node, role: 'left out', scope });
    else if (node.type === 'Identifier') words.push({ node, role, scope });
    else if (/^(Literal|TemplateElement|PrivateIdentifier)$/.test(node.type)) words.push({ node, role: 'text', scope });
    else {
      for (const [key, child] of Object.entries(node)) {
        const isInside = node.type.includes('Function') && !(key === 'id' && node.type === 'FunctionDeclaration');
        visit(child, roleOf(node, key, role), scope ?? (isInside ? node.start : undefined));
      }
    }
  };
  visit(statement, 'use', undefined);
  return words.sort((a, b) => a.node.start - b.node.start);
}

function roleOf(parent: Node, key: string, inherited: Word['role']): Word['role'] {
  if (key === 'key' || key === 'property') return parent.computed ? 'use' : 'text';
  if (key === 'id' || key === 'params' || key === 'param') return 'binding';
  return key === 'right' ? 'use' : inherited;
}
