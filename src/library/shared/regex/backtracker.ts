import { foldCase } from '../strings.js';
import { type Instruction, Op, Program } from './program.js';
import { type Match, type Node, type Search, startsAnchored } from './tree.js';

const FAILED = -1;
const UNSET = -1;
/** Bounds memory, as the budget bounds time. */
const DEEPEST_STACK = 4_000_000;

/** Thrown when a search has used up its steps. */
export const OUT_OF_STEPS = new Error('out of steps');

/** Matches as Java does, with all of its features, and counts its steps so that it can give up. */
export class Backtracker {
  /** The steps left. The caller sets it, once for all the searches in one text. */
  budget = 0;
  private readonly program: Program;
  private readonly anchored: boolean;
  private readonly registers: Int32Array;
  /** Pairs of a register and its earlier value. */
  private readonly trail: number[] = [];
  /** The branches not yet tried, and for each: its position, the lowest that a run can go back to, the trail's length. */
  private readonly branches: Instruction[] = [];
  private readonly places: number[] = [];

  constructor(root: Node, groupCount: number) {
    this.program = new Program(root, groupCount);
    this.anchored = startsAnchored(root);
    this.registers = new Int32Array(this.program.registerCount);
  }

  readonly search: Search = (text, from) => {
    const { opening } = this.program;
    this.registers.fill(UNSET);
    this.budget -= this.registers.length;
    try {
      for (let start = from; start <= (this.anchored ? 0 : text.length); start = after(text, start)) {
        if (opening && !opening.takes(text.codePointAt(start) ?? -1)) continue;
        const end = this.run(this.program.start, text, start);
        if (end !== FAILED) return this.matchOf(text, start, end);
      }
      return null;
    } finally {
      // Setting a length is slow, and most searches leave nothing behind.
      if (this.trail.length + this.branches.length > 0)
        this.trail.length = this.branches.length = this.places.length = 0;
    }
  };

  /** Where a group of the last match starts and ends, if it took part. */
  spanOf(group: number): readonly [number, number] | undefined {
    const [start = UNSET, end = UNSET] = this.registers.subarray(2 * group);
    return start === UNSET ? undefined : [start, end];
  }

  private matchOf(text: string, start: number, end: number): Match {
    const groups: (string | undefined)[] & { index?: number } = [text.slice(start, end)];
    for (let group = 1; group <= this.program.groupCount; group++) groups.push(this.captured(text, group));
    groups.index = start;
    return groups as unknown as Match;
  }

  private captured(text: string, group: number): string | undefined {
    const start = this.registers[2 * group];
    return start === UNSET ? undefined : text.slice(start, this.registers[2 * group + 1]);
  }

  /** Where the first path from `first` ends. If there is none, the registers are as they were. */
  private run(first: Instruction, text: string, start: number): number {
    const { branches, places, registers } = this;
    const floor = branches.length;
    const trailFloor = this.trail.length;
    let step = first;
    let at = start;
    for (;;) {
      if (--this.budget < 0) throw OUT_OF_STEPS;
      if (step.op === Op.Accept) {
        if (branches.length > floor) this.cut(floor);
        return at;
      }
      if (step.op === Op.Loop) {
        step = this.decide(step, at, registers[step.register] as number);
        continue;
      }
      at = this.advance(step, text, at);
      step = step.next;
      if (at !== FAILED) continue;
      if (branches.length === floor) {
        this.undo(trailFloor);
        return FAILED;
      }
      step = branches.pop() as Instruction;
      this.undo(places.pop() as number);
      const lowest = places.pop() as number;
      at = places.pop() as number;
      if (at > lowest) this.branch(step, before(text, at), lowest);
    }
  }

  /** Chooses between another repetition and what follows the loop. One that matched nothing is the last. */
  private decide(loop: Instruction, at: number, count: number): Instruction {
    if (count >= loop.max || this.registers[loop.register + 1] === at) return loop.next;
    if (count < loop.min) return loop.other;
    this.branch(loop.reversed ? loop.other : loop.next, at, at);
    return loop.reversed ? loop.next : loop.other;
  }

  private advance(step: Instruction, text: string, at: number): number {
    switch (step.op) {
      case Op.Character:
        return at < text.length && step.takes(text.codePointAt(at) as number) ? after(text, at) : FAILED;
      case Op.Run:
        return this.takeRun(step, text, at);
      case Op.Split:
        this.branch(step.other, at, at);
        return at;
      case Op.Mark:
        this.assign(step.register, at);
        return at;
      case Op.Capture:
        this.assign(2 * step.group, this.registers[step.register] as number);
        this.assign(2 * step.group + 1, at);
        return at;
      case Op.EnterLoop:
        this.assign(step.register, 0);
        this.assign(step.register + 1, UNSET);
        return at;
      case Op.Iterate:
        this.assign(step.register, (this.registers[step.register] as number) + 1);
        this.assign(step.register + 1, at);
        return at;
      case Op.Anchor: {
        const anchor = step.anchor as RegExp;
        anchor.lastIndex = at;
        return anchor.test(text) ? at : FAILED;
      }
      case Op.Atomic:
        return this.run(step.other, text, at);
      case Op.Ahead:
        return (this.run(step.other, text, at) === FAILED) === step.reversed ? at : FAILED;
      case Op.Behind:
        return this.looksBehind(step, text, at) !== step.reversed ? at : FAILED;
      case Op.Meet:
        return this.registers[step.register] === at ? at : FAILED;
      default:
        return this.takeAgain(step, text, at);
    }
  }

  private takeRun(run: Instruction, text: string, start: number): number {
    let at = start;
    let lowest = start;
    let count = 0;
    while (count < run.max && at < text.length && run.takes(text.codePointAt(at) as number)) {
      at = after(text, at);
      if (++count === run.min) lowest = at;
    }
    this.budget -= count;
    if (count < run.min) return FAILED;
    if (at > lowest) this.branch(run.next, before(text, at), lowest);
    return at;
  }

  private looksBehind(look: Instruction, text: string, at: number): boolean {
    this.assign(look.register, at);
    for (let width = 0, start = at; width <= look.max && start >= 0; width++, start = before(text, start)) {
      this.budget--;
      if (width >= look.min && this.run(look.other, text, start) !== FAILED) return true;
    }
    return false;
  }

  private takeAgain({ group, fold }: Instruction, text: string, at: number): number {
    const wanted = this.captured(text, group);
    if (wanted === undefined || at + wanted.length > text.length) return FAILED;
    for (let offset = 0; offset < wanted.length; offset++, this.budget--) {
      const a = wanted.charCodeAt(offset);
      const b = text.charCodeAt(at + offset);
      const folds = fold === 'unicode' || (fold === 'ascii' && (a | b) < 0x80);
      if (a !== b && !(folds && foldCase(a) === foldCase(b))) return FAILED;
    }
    return at + wanted.length;
  }

  private branch(step: Instruction, at: number, lowest: number): void {
    this.branches.push(step);
    if (this.places.push(at, lowest, this.trail.length) > DEEPEST_STACK) throw OUT_OF_STEPS;
  }

  private cut(length: number): void {
    this.branches.length = length;
    this.places.length = 3 * length;
  }

  private assign(register: number, value: number): void {
    if (this.trail.push(register, this.registers[register] as number) > DEEPEST_STACK) throw OUT_OF_STEPS;
    this.registers[register] = value;
  }

  private undo(length: number): void {
    const { trail } = this;
    while (trail.length > length) {
      const value = trail.pop() as number;
      this.registers[trail.pop() as number] = value;
    }
  }
}

/** The position one code point on. */
export function after(text: string, at: number): number {
  return at + (at < text.length && (text.codePointAt(at) as number) > 0xffff ? 2 : 1);
}

function before(text: string, at: number): number {
  return at - (at > 1 && (text.codePointAt(at - 2) as number) > 0xffff ? 2 : 1);
}
