import { parseJavaLong } from '../../../library/shared/numbers.js';
import { spanning } from '../../../plan/diagnostic.js';
import type { ArithmeticOperator, ComparisonOperator } from '../../../plan/expression.js';
import { refuse } from '../../../plan/problems.js';
import { Cursor } from '../../shared/cursor.js';
import type { Habits, Token } from '../../shared/token.js';
import type { Node } from './tree.js';

/** Whether `prefix : name(` is a call. It is not in `c ? LIMIT : length(x)`, where the first name is a value. */
export type IsPrefix = (prefix: string, name: string) => boolean;

const HABITS: Habits = [
  [/‹=›/, 'Compare with ==. An expression cannot assign.'],
  [/‹\$\{›/, 'Parts do not nest: leave out the inner ${ and }.'],
  [/\(‹\/›/, "A field path is a string, as in record:value('/name')."],
  [/‹\[›/, "There are no list literals; str:split('a,b', ',') makes a list."],
  [/‹\(›/, 'There are no methods. Functions are called as str:length(text).'],
];

type Level =
  | { readonly kind: 'compare'; readonly operators: Readonly<Record<string, ComparisonOperator>> }
  | { readonly kind: 'arithmetic'; readonly operators: Readonly<Record<string, ArithmeticOperator>> };

/** The loosest first. */
const LEVELS: readonly Level[] = [
  { kind: 'compare', operators: { '==': '==', eq: '==', '!=': '!=', ne: '!=' } },
  { kind: 'compare', operators: { '<': '<', lt: '<', '>': '>', gt: '>', '<=': '<=', le: '<=', '>=': '>=', ge: '>=' } },
  { kind: 'arithmetic', operators: { '+': '+', '-': '-' } },
  { kind: 'arithmetic', operators: { '*': '*', '/': '/', div: '/', '%': '%', mod: '%' } },
];

/** Reads one `${…}`. */
export function parsePart(tokens: readonly Token[], isPrefix: IsPrefix): Node {
  const cursor = new Cursor(tokens, HABITS);
  cursor.expect('${');
  const node = new Parser(cursor, isPrefix).expression();
  if (!cursor.accept('}')) cursor.fail('an operator or "}"');
  return node;
}

class Parser {
  constructor(
    private readonly cursor: Cursor,
    private readonly isPrefix: IsPrefix,
  ) {}

  expression(): Node {
    const { cursor } = this;
    return cursor.nested(() => {
      const first = cursor.index;
      const condition = this.chain('or', '||', () => this.chain('and', '&&', () => this.binary(0)));
      if (!cursor.accept('?')) return condition;
      const ifTrue = this.expression();
      cursor.expect(':');
      return { kind: 'choice', condition, ifTrue, ifFalse: this.expression(), span: cursor.spanFrom(first) };
    });
  }

  private chain(kind: 'and' | 'or', symbol: string, operand: () => Node): Node {
    const { cursor } = this;
    const first = cursor.index;
    const operands: [Node, ...Node[]] = [operand()];
    while (cursor.accept(kind, symbol)) operands.push(operand());
    return operands.length === 1 ? operands[0] : { kind, operands, span: cursor.spanFrom(first) };
  }

  private binary(index: number): Node {
    const level = LEVELS[index];
    if (!level) return this.unary();
    const { cursor } = this;
    const first = cursor.index;
    for (let left = this.binary(index + 1); ; ) {
      const written = cursor.accept(...Object.keys(level.operators));
      if (!written) return left;
      const right = this.binary(index + 1);
      left = {
        kind: level.kind,
        operator: level.operators[written],
        left,
        right,
        span: cursor.spanFrom(first),
      } as Node;
    }
  }

  private unary(): Node {
    const { cursor } = this;
    const first = cursor.index;
    const written = cursor.accept('-', '!', 'not', 'empty');
    if (!written) return this.members();
    const value = cursor.nested(() => this.unary());
    return { kind: 'unary', operator: written === 'not' ? '!' : written, value, span: cursor.spanFrom(first) };
  }

  private members(): Node {
    const { cursor } = this;
    const first = cursor.index;
    for (let value = this.primary(); ; ) {
      const opening = cursor.accept('.', '[');
      if (!opening) return value;
      const dotted = opening === '.';
      const key = dotted ? stringOf(cursor.name('a name')) : this.expression();
      if (!dotted) cursor.expect(']');
      value = { kind: 'member', value, key, dotted, span: cursor.spanFrom(first) };
    }
  }

  private primary(): Node {
    const { cursor } = this;
    const { kind, span } = cursor.peek();
    if (kind === 'number') return numberOf(cursor.next());
    if (kind === 'string') return stringOf(cursor.next());
    if (kind === 'name') return this.nameOrCall();
    const word = cursor.accept('true', 'false', 'null', '(') ?? cursor.fail('a value');
    if (word === 'null') return { kind: 'literal', type: 'any', value: null, span };
    if (word !== '(') return { kind: 'literal', type: 'bool', value: word === 'true', span };
    const inner = this.expression();
    cursor.expect(')');
    return inner;
  }

  private nameOrCall(): Node {
    const { cursor } = this;
    const first = cursor.index;
    let name = cursor.name('a name');
    if (cursor.at(':') && cursor.atName(1) && cursor.key(2) === '(' && this.isPrefix(name.text, cursor.peek(1).text)) {
      cursor.next();
      const { text, span } = cursor.next();
      name = { text: `${name.text}:${text}`, span: spanning(name.span, span) };
    }
    if (!cursor.accept('(')) return { kind: 'name', ...name };
    const args = cursor.accept(')') ? [] : cursor.listUntil(')', () => this.expression());
    return { kind: 'call', name, args, span: cursor.spanFrom(first) };
  }
}

function stringOf({ text, span }: Pick<Token, 'text' | 'span'>): Node {
  return { kind: 'literal', type: 'string', value: text, span };
}

function numberOf({ text, span }: Token): Node {
  if (/\D/.test(text)) return { kind: 'literal', type: 'double', value: Number(text), span };
  const value =
    parseJavaLong(text) ?? refuse('overflow', 'This number does not fit a long', span, 'End it in .0 for a double.');
  return { kind: 'literal', type: 'long', value, span };
}
