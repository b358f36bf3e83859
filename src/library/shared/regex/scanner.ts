import { describeValue, ValueError } from '../../../sdk/index.js';
import { type CharSet, complement, intersection, single, union, withOtherCases } from './char-set.js';
import { propertySet, shorthandSet } from './properties.js';

const DEEPEST_NESTING = 100;
const CONTROLS: Readonly<Record<string, number>> = { t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 };

/** Reads the characters and character classes of a Java pattern. */
export class Scanner {
  /** The letters of the inline flags now in force. */
  protected flags = '';
  protected at = 0;
  protected readonly text: string;
  private depth = 0;

  constructor(private readonly source: string) {
    this.text = source.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (sequence, quoted?: string) =>
      quoted === undefined
        ? sequence
        : Array.from(quoted, (one) => `\\x{${one.codePointAt(0)?.toString(16)}}`).join(''),
    );
  }

  protected fail(problem: string): never {
    const place = this.text === this.source ? ` at index ${Math.min(this.at, this.text.length)}` : '';
    throw new ValueError(`${describeValue(this.source)} is not a valid regular expression: ${problem}${place}`);
  }

  /** The next character that counts, or '' at the end. */
  protected peek(): string {
    if (this.flags.includes('x')) while (this.take(/[ \t-\r]+|#.*/y));
    return this.text.charAt(this.at);
  }

  protected accept(symbol: string): boolean {
    this.peek();
    const found = this.text.startsWith(symbol, this.at);
    if (found) this.at += symbol.length;
    return found;
  }

  /** Steps over what a sticky expression matches here. */
  protected take(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.at;
    const found = expression.exec(this.text);
    if (found) this.at = expression.lastIndex;
    return found;
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > DEEPEST_NESTING) this.fail(`it nests more than ${DEEPEST_NESTING} deep`);
    const result = read();
    this.depth--;
    return result;
  }

  /** One character, a range of them if `inClass`, an escape that stands for a set, or a class in brackets. */
  protected characters(inClass: boolean): CharSet {
    if (this.accept('[')) return this.nested(() => this.characterClass());
    const first = this.character();
    if (typeof first !== 'number') return first;
    let set = single(first);
    if (inClass && this.peek() === '-' && this.take(/-(?![[\]])/y)) {
      const last = this.character();
      if (typeof last !== 'number' || last < first) this.fail('a range must run from a lower character to a higher');
      set = [[first, last]];
    }
    return this.flags.includes('i') ? withOtherCases(set, /u/i.test(this.flags)) : set;
  }

  private characterClass(): CharSet {
    const negated = this.take(/\^/y) !== null;
    let members: CharSet[] = [];
    const operands = [members];
    // A bracket that comes first is a member.
    do {
      if (this.peek() === '') this.fail('a "[" is not closed');
      if (this.accept('&&')) {
        members = [];
        operands.push(members);
      } else members.push(this.characters(true));
    } while (!this.accept(']'));
    const [first, ...others] = operands.filter((operand) => operand.length > 0).map(union);
    const set = others.reduce(intersection, first ?? this.fail('"&&" needs characters beside it'));
    return negated ? complement(set) : set;
  }

  private character(): number | CharSet {
    if (this.accept('\\')) return this.escape();
    return this.take(/./suy)?.[0].codePointAt(0) ?? this.fail('it ends too early');
  }

  private escape(): number | CharSet {
    const numbered = this.numberedCharacter();
    if (numbered !== undefined) return numbered > 0x10ffff ? this.fail('no character has that number') : numbered;
    const [, sign, braced, name = braced] = this.take(/([pP])(?:\{([^}]*)\}|(\w))/y) ?? [];
    if (name !== undefined) {
      const set = propertySet(name, this.flags) ?? this.fail(`the property ${describeValue(name)} is not known`);
      return sign === 'P' ? complement(set) : set;
    }
    const letter = this.take(/./suy)?.[0] ?? this.fail('it ends in a backslash');
    if (!/[a-zA-Z\d]/.test(letter)) return letter.codePointAt(0) as number;
    return CONTROLS[letter] ?? shorthandSet(letter, this.flags) ?? this.fail(`"\\${letter}" is not supported here`);
  }

  private numberedCharacter(): number | undefined {
    const pair = this.take(/u([dD][89abAB][\da-fA-F]{2})\\u([dD][c-fC-F][\da-fA-F]{2})/y);
    if (pair) return String.fromCharCode(...pair.slice(1).map((unit) => Number.parseInt(unit, 16))).codePointAt(0);
    const hex = this.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|x\{[\da-fA-F]+\}/y)?.[0];
    if (hex) return Number.parseInt(hex.replace(/^.\{?/, ''), 16);
    const octal = this.take(/0(?:[0-3][0-7]{2}|[0-7]{1,2})/y)?.[0];
    if (octal) return Number.parseInt(octal, 8);
    const control = this.take(/c./sy)?.[0];
    return control === undefined ? undefined : control.charCodeAt(1) ^ 0x40;
  }
}
