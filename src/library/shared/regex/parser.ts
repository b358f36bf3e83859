import { lastLineEnd, lineEnd, lineStart, wordBoundary } from './anchors.js';
import { ANY, type CharSet, charSet, complement } from './char-set.js';
import { VERTICAL_SPACE } from './properties.js';
import { Scanner } from './scanner.js';
import { type Node, type Pattern, TEXT_END, TEXT_START } from './tree.js';

const LONGEST_PATTERN = 20_000;
const UNBOUNDED = Number.POSITIVE_INFINITY;

const oneOf = (set: CharSet): Node => ({ kind: 'set', set });

const LINE_BREAK: Node = {
  kind: 'choice',
  items: [{ kind: 'sequence', items: [oneOf(charSet('\r')), oneOf(charSet('\n'))] }, oneOf(VERTICAL_SPACE)],
};

const ESCAPES: Readonly<Record<string, (flags: string) => Node>> = {
  A: () => TEXT_START,
  z: () => TEXT_END,
  Z: lastLineEnd,
  b: (flags) => wordBoundary(flags, false),
  B: (flags) => wordBoundary(flags, true),
  R: () => LINE_BREAK,
};

/** Reads a pattern in Java's syntax, or throws a `ValueError` that says what is wrong with it. */
export function parsePattern(source: string): Pattern {
  return new Parser(source).pattern(source.length);
}

class Parser extends Scanner {
  private groupCount = 0;
  private readonly groupNames = new Map<string, number>();

  pattern(length: number): Pattern {
    if (length > LONGEST_PATTERN) this.fail(`it is longer than ${LONGEST_PATTERN} characters`);
    const root = this.choice();
    if (this.peek() !== '') this.fail('a ")" closes nothing');
    return { root, groupCount: this.groupCount, groupNames: this.groupNames };
  }

  private choice(): Node {
    const first = this.sequence();
    const items = [first];
    while (this.accept('|')) items.push(this.sequence());
    return items.length === 1 ? first : { kind: 'choice', items };
  }

  private sequence(): Node {
    const items: Node[] = [];
    while (!['', '|', ')'].includes(this.peek())) {
      const [, on, off] = this.take(/\(\?([idmsuxU]*)(?:-([idmsuxU]*))?\)/y) ?? [];
      if (on === undefined) items.push(this.repeated(this.atom()));
      else this.setFlags(on, off);
    }
    const [only, ...others] = items;
    return only && others.length === 0 ? only : { kind: 'sequence', items };
  }

  private setFlags(on: string, off = ''): void {
    this.flags = [...new Set(this.flags + on)].filter((flag) => !off.includes(flag)).join('');
  }

  private repeated(body: Node): Node {
    const bounds = this.bounds();
    if (!bounds) return body;
    const [min, max] = bounds;
    const lazy = this.accept('?');
    const repeat: Node = { kind: 'repeat', body, min, max, lazy };
    return !lazy && this.accept('+') ? { kind: 'atomic', body: repeat } : repeat;
  }

  private bounds(): readonly [min: number, max: number] | undefined {
    if (this.accept('*')) return [0, UNBOUNDED];
    if (this.accept('+')) return [1, UNBOUNDED];
    if (this.accept('?')) return [0, 1];
    if (this.peek() !== '{') return undefined;
    const [, min, max = min] =
      this.take(/\{(\d{1,9})(?:,(\d{0,9}))?\}/y) ?? this.fail('a count is written {2}, {2,} or {2,5}');
    if (max && Number(max) < Number(min)) this.fail('a count must run from the lower number to the higher');
    return [Number(min), max ? Number(max) : UNBOUNDED];
  }

  private atom(): Node {
    const { flags } = this;
    if ('*+?{'.includes(this.peek()))
      this.fail(`"${this.peek()}" has nothing to repeat; "\\${this.peek()}" matches it`);
    if (this.accept('(')) return this.nested(() => this.group());
    if (this.accept('^')) return lineStart(flags);
    if (this.accept('$')) return lineEnd(flags);
    if (this.accept('.')) {
      const breaks = charSet(flags.includes('d') ? '\n' : '\n\r\x85\u2028\u2029');
      return oneOf(flags.includes('s') ? ANY : complement(breaks));
    }
    const special = ESCAPES[this.take(/\\([AzZbBR])/y)?.[1] ?? ''];
    return special?.(flags) ?? this.backreference() ?? oneOf(this.characters(false));
  }

  private backreference(): Node | undefined {
    const [, digit, name] = this.take(/\\(?:([1-9])|k<(\w+)>)/y) ?? [];
    if (digit === undefined && name === undefined) return undefined;
    let group = name ? (this.groupNames.get(name) ?? this.fail(`no earlier group is named "${name}"`)) : Number(digit);
    // A further digit belongs to the number only if there is such a group by now.
    while (
      digit &&
      /\d/.test(this.text.charAt(this.at)) &&
      group * 10 + Number(this.text[this.at]) <= this.groupCount
    ) {
      group = group * 10 + Number(this.text[this.at++]);
    }
    const fold = /u/i.test(this.flags) ? 'unicode' : 'ascii';
    return { kind: 'backreference', group, fold: this.flags.includes('i') ? fold : 'none' };
  }

  private group(): Node {
    const outerFlags = this.flags;
    const node = this.groupContents();
    if (!this.accept(')')) this.fail('a "(" is not closed');
    this.flags = outerFlags;
    return node;
  }

  private groupContents(): Node {
    const [, on, off] = this.take(/\?([idmsuxU]*)(?:-([idmsuxU]*))?:/y) ?? [];
    if (on !== undefined) {
      this.setFlags(on, off);
      return this.choice();
    }
    const [, behind, sign] = this.take(/\?(<?)([=!])/y) ?? [];
    if (sign) return { kind: 'look', behind: behind === '<', negated: sign === '!', body: this.choice() };
    if (this.take(/\?>/y)) return { kind: 'atomic', body: this.choice() };
    const group = ++this.groupCount;
    const name = this.take(/\?<([a-zA-Z][a-zA-Z\d]*)>/y)?.[1];
    if (name === undefined && this.peek() === '?') this.fail('"(?" starts no known kind of group');
    if (name && this.groupNames.has(name)) this.fail(`two groups are named "${name}"`);
    if (name) this.groupNames.set(name, group);
    return { kind: 'capture', group, body: this.choice() };
  }
}
