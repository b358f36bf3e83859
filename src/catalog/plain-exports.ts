import type {
  ArrowFunctionExpression,
  Comment,
  Function as FunctionNode,
  Node,
  ParamPattern,
  TSFunctionType,
} from 'oxc-parser';
import type { ParamSpec, Params, ResultSpec } from '../sdk/index.js';
import { AnnotationReader, literalType, type TypeScope, Untypable } from './annotations.js';
import { type Place, placeAt } from './source-error.js';

/** What annotations and a doc comment say of one overload. It is plain data, so that a bundle can keep it. */
export interface PlainSignature {
  readonly params: Params;
  readonly returns: ResultSpec;
  readonly description: string;
}

export type PlainExport = { readonly place: Place } & (
  | { readonly signatures: PlainSignature[] }
  | { readonly problem: string; readonly isFunction: boolean }
);

/** The problem of an export that may be any value, such as a builder's result. Only running it can tell. */
const NO_FUNCTION = 'it is not written as a function with annotations';

type Callable = FunctionNode | ArrowFunctionExpression | TSFunctionType;

/** A top-level declaration, and the statement that holds it: a doc comment stands before that. */
interface Declared {
  readonly node: Node;
  readonly statement: Node;
}

/** Reads the signatures of a file's exported functions. An export that comes from another file is left out. */
export async function readPlainExports(file: string, text: string): Promise<Map<string, PlainExport>> {
  const { parseSync } = await import('oxc-parser');
  const { program, comments } = parseSync(file, text, { sourceType: 'module', preserveParens: false });
  const { values, types, exported } = indexDeclarations(program.body);
  const scope = { text, declarations: types };

  const read = (declarations: readonly Declared[], { node: first }: Declared): PlainExport => {
    // Where there are overload signatures, callers cannot see that of the implementation.
    const overloads = declarations.filter(({ node }) => node.type === 'TSDeclareFunction');
    const docs = declarations.map(({ statement }) => docComment(statement, comments, text));
    const place = placeAt(file, text, first.start);
    try {
      const signatures = (overloads.length > 0 ? overloads : declarations).map(({ node }, index) => ({
        ...signatureOf(callableOf(node), scope),
        description: docs[index] ?? docs.find(Boolean) ?? '',
      }));
      return { signatures, place };
    } catch (error) {
      if (!(error instanceof Untypable)) throw error;
      const problem = file.endsWith('js') ? 'JavaScript has no annotations: wrap it in scalar({…})' : error.message;
      return { problem, place, isFunction: error.message !== NO_FUNCTION };
    }
  };

  return new Map(
    [...exported].flatMap(([name, local]) => {
      const declarations = values.get(local) ?? [];
      return declarations[0] ? [[name, read(declarations, declarations[0])] as const] : [];
    }),
  );
}

function indexDeclarations(statements: readonly Node[]) {
  const values = new Map<string, Declared[]>();
  const types = new Map<string, Node>();
  /** From the exported name to the local one. */
  const exported = new Map<string, string>();

  for (const statement of statements) {
    const isDefault = statement.type === 'ExportDefaultDeclaration';
    const isExport = isDefault || statement.type === 'ExportNamedDeclaration';
    const declaration = isExport ? statement.declaration : statement;
    if (statement.type === 'ExportNamedDeclaration' && !statement.source) {
      for (const { local, exported: name } of statement.specifiers) exported.set(nameOf(name), nameOf(local));
    }
    if (!declaration) continue;
    if (isDefault && declaration.type === 'Identifier') {
      exported.set('default', declaration.name);
      continue;
    }
    for (const node of declaration.type === 'VariableDeclaration' ? declaration.declarations : [declaration]) {
      const name = 'id' in node && node.id ? nameOf(node.id) : isDefault ? 'default' : '';
      if (/^(TS(TypeAlias|Interface|Enum)|Class)Declaration$/.test(node.type)) types.set(name, node);
      else values.set(name, [...(values.get(name) ?? []), { node, statement }]);
      if (isExport) exported.set(isDefault ? 'default' : name, name);
    }
  }
  return { values, types, exported };
}

function nameOf(node: Node): string {
  if (node.type === 'Literal') return String(node.value);
  return node.type === 'Identifier' ? node.name : '';
}

function callableOf(node: Node): Callable {
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'TSDeclareFunction':
    case 'ArrowFunctionExpression':
      if (node.async) throw new Untypable('it is async, and a query cannot wait');
      if (node.generator) throw new Untypable('it is a generator: write it with table({…})');
      return node;
    case 'VariableDeclarator': {
      const annotation = node.id.typeAnnotation?.typeAnnotation;
      if (annotation?.type === 'TSFunctionType') return annotation;
      if (node.init) return callableOf(node.init);
    }
  }
  throw new Untypable(NO_FUNCTION);
}

function signatureOf(callable: Callable, scope: TypeScope): Omit<PlainSignature, 'description'> {
  if (callable.typeParameters) throw new Untypable('it is generic');
  const reader = new AnnotationReader(scope, 'parameter');
  const params = callable.params.map((param, index) => parameterOf(param, index, reader));
  if (!callable.returnType) throw new Untypable('it has no return type');
  const returns = new AnnotationReader(scope, 'result').result(callable.returnType.typeAnnotation);
  // A default before a required parameter can never be left out.
  const lastRequired = params.findLastIndex(([key]) => !/^\.\.\.|\?$/.test(key));
  const keyed = params.map(([key, spec], index) => [index < lastRequired ? key.replace('?', '') : key, spec]);
  return { params: Object.fromEntries(keyed), returns };
}

function parameterOf(param: ParamPattern, index: number, reader: AnnotationReader): [string, ParamSpec] {
  const hasDefault = param.type === 'AssignmentPattern';
  const binding = hasDefault ? param.left : param;
  const name = nameOf(binding.type === 'RestElement' ? binding.argument : binding) || `arg${index + 1}`;
  if (name === 'this') throw new Untypable('it needs a "this"');
  const key = hasDefault || ('optional' in binding && binding.optional) ? `${name}?` : name;
  const annotation = 'typeAnnotation' in binding ? binding.typeAnnotation?.typeAnnotation : undefined;
  if (annotation) {
    return param.type === 'RestElement' ? [`...${name}`, reader.rest(annotation)] : [key, reader.parameter(annotation)];
  }
  const inferred = hasDefault ? literalType(param.right) : undefined;
  if (inferred) return [key, inferred];
  throw new Untypable(`its parameter "${name}" has no type`);
}

/** The prose of the doc comment right before a statement, without its tags. */
function docComment(statement: Node, comments: readonly Comment[], text: string): string | undefined {
  const comment = comments.findLast(({ end }) => end <= statement.start);
  if (comment?.type !== 'Block' || !comment.value.startsWith('*')) return undefined;
  if (text.slice(comment.end, statement.start).trim()) return undefined;
  const [prose = ''] = comment.value.replace(/^\s*\*+/gm, '').split(/^\s*@\w/m);
  return prose.replace(/\s+/g, ' ').trim();
}
