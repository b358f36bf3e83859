import type { Node, TSSignature, TSType, TSTypeReference } from 'oxc-parser';
import type { ParamSpec, ResultSpec, Type } from '../sdk/index.js';

/** Why an export has no signature. */
export class Untypable extends Error {}

/** The types that one file declares, by name. */
export interface TypeScope {
  readonly text: string;
  readonly declarations: ReadonlyMap<string, Node>;
}

const KEYWORDS: Readonly<Record<string, Type>> = {
  TSStringKeyword: 'string',
  TSTemplateLiteralType: 'string',
  TSNumberKeyword: 'double',
  TSBooleanKeyword: 'bool',
  TSTypePredicate: 'bool',
  TSAnyKeyword: 'any',
  TSUnknownKeyword: 'any',
  TSObjectKeyword: 'object',
};

const KNOWN_NAMES = new Map<string, Type>([
  ['Date', 'timestamp'],
  ['Uint8Array', 'bytes'],
  ['Decimal', 'decimal'],
  ['Long', 'long'],
]);

type ValueType = Type | 'bigint';

/** The type of a literal such as `'a'` or `-1`, whether it stands as a type or as a default value. */
export function literalType(node: Node): ValueType | undefined {
  if (node.type === 'UnaryExpression' && node.operator === '-') return literalType(node.argument);
  if (node.type === 'TemplateLiteral') return 'string';
  const types: Record<string, ValueType> = { string: 'string', number: 'double', boolean: 'bool', bigint: 'bigint' };
  return node.type === 'Literal' ? types[typeof node.value] : undefined;
}

/** Reads the annotation of a parameter or of a result. It sees only syntax, and so only the types of one file. */
export class AnnotationReader {
  /** The aliases being read, outermost first. */
  private readonly open: string[] = [];

  constructor(
    private readonly scope: TypeScope,
    private readonly role: 'parameter' | 'result',
  ) {}

  parameter(node: TSType): ParamSpec {
    const { type, nullable } = this.read(node);
    // The SDK's Long is a number or a bigint, which is what 'whole' hands over.
    return `${type === 'long' ? 'whole' : type}${nullable ? '?' : ''}`;
  }

  result(node: TSType): ResultSpec {
    const { type } = this.read(node);
    return type === 'any' ? 'object' : type;
  }

  /** The parameter type of each argument that a rest parameter takes. */
  rest(node: TSType): ParamSpec {
    if (node.type === 'TSTypeOperator') return this.rest(node.typeAnnotation);
    if (node.type === 'TSArrayType') return this.parameter(node.elementType);
    const element = node.type === 'TSTypeReference' ? node.typeArguments?.params[0] : undefined;
    return element ? this.parameter(element) : this.refuse(node, 'is not written as T[]');
  }

  private read(node: TSType): { type: ValueType; nullable: boolean } {
    if (node.type === 'TSParenthesizedType') return this.read(node.typeAnnotation);
    if (node.type === 'TSTypeOperator' && node.operator === 'readonly') return this.read(node.typeAnnotation);
    if (node.type === 'TSTypeReference') return this.reference(node);
    if (node.type === 'TSUnionType') {
      const members = node.types.filter(({ type }) => type !== 'TSNullKeyword' && type !== 'TSUndefinedKeyword');
      const readings = members.map((member) => this.read(member));
      const types = new Set(readings.map(({ type }) => type));
      const nullable =
        node.types.some(({ type }) => type === 'TSNullKeyword') || readings.some((each) => each.nullable);
      const [type] = types;
      return type && types.size === 1 ? { type, nullable } : this.refuse(node, 'is more than one type: use overloads');
    }
    const type = this.simple(node) ?? this.refuse(node, 'is not a type that a query has');
    return { type, nullable: type === 'any' };
  }

  private simple(node: TSType): ValueType | undefined {
    if (node.type === 'TSBigIntKeyword') return 'bigint';
    if (node.type === 'TSLiteralType') return literalType(node.literal);
    if (node.type === 'TSArrayType') return `array<${this.member(node.elementType)}>`;
    if (node.type === 'TSTypeLiteral') return this.struct(node, node.members);
    return KEYWORDS[node.type];
  }

  private reference(node: TSTypeReference): { type: ValueType; nullable: boolean } {
    const name = this.textOf(node.typeName);
    const declaration = this.scope.declarations.get(name);
    if (declaration) {
      if (this.open.includes(name)) return this.refuse(node, 'refers to itself');
      this.open.push(name);
      const reading = this.declared(node, declaration);
      this.open.pop();
      return reading;
    }
    const [first, second] = node.typeArguments?.params ?? [];
    if (name === 'Readonly' && first) return this.read(first);
    if (name === 'Promise') return this.refuse(node, 'is a promise, and a query cannot wait');
    return {
      type: this.library(name, first, second) ?? this.refuse(node, 'is not declared in this file'),
      nullable: false,
    };
  }

  private library(name: string, first: TSType | undefined, second: TSType | undefined): Type | undefined {
    if (/^(Readonly)?Array$/.test(name) && first) return `array<${this.member(first)}>`;
    const isMap = /^(Readonly)?Map$/.test(name) || (name === 'Record' && this.role === 'result');
    if (isMap && first && second) return `map<${this.member(first)},${this.member(second)}>`;
    if (name === 'Record') throw new Untypable('a query hands a map over as a Map, not as a Record');
    return name === 'Buffer' && this.role === 'result' ? 'bytes' : KNOWN_NAMES.get(name);
  }

  private declared(use: TSTypeReference, declaration: Node): { type: ValueType; nullable: boolean } {
    if (use.typeArguments) return this.refuse(use, 'is generic');
    if (declaration.type === 'TSTypeAliasDeclaration') return this.read(declaration.typeAnnotation);
    if (declaration.type === 'TSInterfaceDeclaration' && declaration.extends.length === 0) {
      return { type: this.struct(use, declaration.body.body), nullable: false };
    }
    return this.refuse(use, 'is neither a type alias nor an interface that lists all its fields');
  }

  private struct(node: TSType, members: readonly TSSignature[]): Type {
    const fields = members.map((member) => {
      const isField =
        member.type === 'TSPropertySignature' && /^\w+$/.test(this.textOf(member.key)) && !member.computed;
      if (!isField || !member.typeAnnotation) return this.refuse(member, 'is not a plain field');
      return `${this.textOf(member.key)}:${this.member(member.typeAnnotation.typeAnnotation)}`;
    });
    return fields.length > 0 ? `struct<${fields.join(',')}>` : this.refuse(node, 'has no fields');
  }

  /** A type inside an array, a map or a struct. */
  private member(node: TSType): Type {
    const { type } = this.read(node);
    if (type !== 'bigint') return type;
    return this.role === 'result' ? 'long' : this.refuse(node, "may be a number when nested: use the SDK's Long");
  }

  private refuse(node: Node, problem: string): never {
    throw new Untypable(`"${this.textOf(node).replace(/\s+/g, ' ')}" ${problem}`);
  }

  private textOf({ start, end }: Node): string {
    return this.scope.text.slice(start, end);
  }
}
