import { type CharSet, contains } from './char-set.js';
import { firstOf, isBulky, type Node, type Repeat, widthOf } from './tree.js';

export enum Op {
  Accept,
  Character,
  /** A greedy repetition of one character, which gives back one at a time. */
  Run,
  Split,
  Mark,
  Capture,
  Anchor,
  Ahead,
  Behind,
  /** Ends a lookbehind's body, which must stop where the lookbehind stands. */
  Meet,
  Atomic,
  Backreference,
  EnterLoop,
  Loop,
  Iterate,
}

/** One step of the backtracker. All have the same fields, so that the loop that runs them sees one shape. */
export class Instruction {
  next: Instruction = this;
  /** The second branch, or the body. */
  other: Instruction = this;
  set: CharSet = [];
  /** Whether each ASCII character is in `set`. */
  ascii: Uint8Array = NO_CHARACTERS;
  anchor: RegExp | undefined = undefined;
  register = 0;
  group = 0;
  min = 0;
  max = 0;
  /** A lazy loop, or a negative lookaround. */
  reversed = false;
  fold: 'none' | 'ascii' | 'unicode' = 'none';

  constructor(readonly op: Op) {}

  takes(code: number): boolean {
    return code < 0x80 ? this.ascii[code] === 1 : contains(this.set, code);
  }
}

const NO_CHARACTERS = new Uint8Array(0x80);

function instruction(op: Op, fields: Partial<Instruction> = {}): Instruction {
  const made = Object.assign(new Instruction(op), fields);
  if (fields.set) made.ascii = NO_CHARACTERS.map((_, code) => Number(contains(made.set, code)));
  return made;
}

/** A pattern as instructions. Registers 2n and 2n + 1 hold the start and end of group n; the rest are for working. */
export class Program {
  readonly start: Instruction;
  /** Takes the characters that a match can start with. There is none if a match may be empty. */
  readonly opening: Instruction | undefined;
  registerCount: number;

  constructor(
    root: Node,
    readonly groupCount: number,
  ) {
    this.registerCount = 2 * (groupCount + 1);
    this.opening =
      widthOf(root)[0] > 0 && !isBulky(root) ? instruction(Op.Character, { set: firstOf(root, []) }) : undefined;
    this.start = this.compile(root, instruction(Op.Accept));
  }

  private compile(node: Node, next: Instruction): Instruction {
    switch (node.kind) {
      case 'set':
        return instruction(Op.Character, { set: node.set, next });
      case 'sequence':
        return node.items.reduceRight((after, item) => this.compile(item, after), next);
      case 'choice':
        return node.items
          .map((item) => this.compile(item, next))
          .reduceRight((other, first) => instruction(Op.Split, { next: first, other }));
      case 'capture': {
        const register = this.registerCount++;
        const close = instruction(Op.Capture, { register, group: node.group, next });
        return instruction(Op.Mark, { register, next: this.compile(node.body, close) });
      }
      case 'anchor':
        return instruction(Op.Anchor, { anchor: new RegExp(node.source, 'uy'), next });
      case 'atomic':
        return instruction(Op.Atomic, { other: this.compile(node.body, instruction(Op.Accept)), next });
      case 'look': {
        const register = this.registerCount++;
        const accept = instruction(Op.Accept);
        const other = this.compile(node.body, node.behind ? instruction(Op.Meet, { register, next: accept }) : accept);
        const [min, max] = widthOf(node.body);
        return instruction(node.behind ? Op.Behind : Op.Ahead, {
          register,
          other,
          min,
          max,
          reversed: node.negated,
          next,
        });
      }
      case 'backreference':
        return node.group > this.groupCount
          ? instruction(Op.Character, { next })
          : instruction(Op.Backreference, { group: node.group, fold: node.fold, next });
      case 'repeat':
        return this.repeat(node, next);
    }
  }

  private repeat({ body, min, max, lazy }: Repeat, next: Instruction): Instruction {
    if (body.kind === 'set' && !lazy) return instruction(Op.Run, { set: body.set, min, max, next });
    // The count of repetitions, and where the latest one began.
    const register = this.registerCount;
    this.registerCount += 2;
    const loop = instruction(Op.Loop, { register, min, max, reversed: lazy, next });
    loop.other = instruction(Op.Iterate, { register, next: this.compile(body, loop) });
    return instruction(Op.EnterLoop, { register, next: loop });
  }
}
