// Reads a preview's steps ahead, and then plays them in one go, which a time limit can stop.
import { LAST_TIME } from '../../connectors/values/dates.js';
import { ManualClock } from '../../runtime/time/clock.js';
import type { PreviewRequest, PreviewStep } from '../api.js';
import type { Bench } from '../worker/bench.js';
import { Recording } from './recording.js';

export type InputStep = Extract<PreviewStep, { kind: 'file' | 'events' }>;

/** One row on its way in, or the reason why it cannot go in. */
export interface Cue {
  readonly where: string;
  readonly time?: number | undefined;
  readonly input?: unknown;
  send(): void;
}

export interface Player {
  /** At most `limit` of them. */
  read(step: InputStep, limit: number): Promise<Cue[]>;
  start?(): Promise<void>;
  flush(): void;
  /** What was at work when the time ran out. */
  culprit(): {
    readonly name?: string | undefined;
    readonly node?: string | undefined;
    readonly function?: string | undefined;
  };
}

const USUAL_ROWS = 2000;
export const MOST_ROWS = 10_000;
/** In milliseconds. */
const TIME_LIMIT = 3000;
const DAY = 86_400_000;

/** A clock, and all that happens by it. The clock starts at the time of the first row. */
export class Rehearsal {
  readonly clock = new ManualClock(-LAST_TIME);
  readonly recording = new Recording(() => this.clock.now());

  constructor(private readonly bench: Bench) {}

  /** False if it had to be stopped. */
  async play(
    { steps, limit = USUAL_ROWS }: Pick<PreviewRequest, 'steps' | 'limit'>,
    player: Player,
    timeLimit = TIME_LIMIT,
  ): Promise<boolean> {
    const { clock, recording } = this;
    const script = (await this.scriptOf(steps, Math.min(limit, MOST_ROWS), player)).flat();
    // With no times, each call of one day starts at the same instant, so that a step more changes nothing before it.
    const first = script.find((each): each is Cue => 'send' in each && each.time !== undefined);
    clock.advanceTo(first?.time ?? Math.floor(Date.now() / DAY) * DAY);
    await player.start?.();

    let last: Cue | undefined;
    const turn = (cue: Cue | undefined, work: () => void): void => {
      [last, recording.where] = [cue, cue?.where];
      recording.turn++;
      work();
    };
    const playAll = (): void => {
      for (const each of script) {
        if (!('send' in each))
          turn(undefined, () => (each.kind === 'advance' ? clock.advanceBy(each.milliseconds) : player.flush()));
        else if (each.time !== undefined && each.time < clock.now()) turn(each, () => this.refuseLate(each));
        else {
          turn(undefined, () => clock.advanceTo(each.time ?? clock.now()));
          turn(each, each.send);
        }
      }
    };
    if (this.bench.finishes(playAll, timeLimit)) return true;
    const { name, ...place } = player.culprit();
    const cause = name
      ? `, in ${name}. Is there an endless loop?`
      : '. Try fewer rows, or a shorter step of the clock.';
    recording.error(
      { ...place, message: `The preview was stopped after ${timeLimit / 1000} s${cause}`, input: last?.input },
      true,
    );
    return false;
  }

  /** Inputs with times that follow each other are merged, the oldest row first, as `millrace run` does. */
  private async scriptOf(steps: readonly PreviewStep[], limit: number, player: Player) {
    const script: (Cue[] | Exclude<PreviewStep, InputStep>)[] = [];
    let timed: Cue[] | undefined;
    for (const step of steps) {
      if (step.kind === 'advance' || step.kind === 'flush') {
        script.push(step);
        timed = undefined;
        continue;
      }
      const cues = await player.read(step, limit + 1);
      const name = step.kind === 'file' ? step.path : 'the typed events';
      if (cues.splice(limit).length > 0) this.recording.cut(name, limit);
      if (timed && step.time) script.pop();
      timed = step.time ? merged(timed ?? [], cues) : undefined;
      script.push(timed ?? cues);
    }
    return script;
  }

  private refuseLate({ time = 0, input }: Cue): void {
    const [own, now] = [time, this.clock.now()].map((each) => new Date(each).toISOString());
    this.recording.error({ message: `the row's time, ${own}, is before the clock's, ${now}`, input });
  }
}

/** Each keeps its own order. */
function merged(first: Cue[], second: Cue[]): Cue[] {
  const timeOf = (cues: readonly Cue[]): number => cues[0]?.time ?? Number.NEGATIVE_INFINITY;
  const all: Cue[] = [];
  while (first.length > 0 && second.length > 0)
    all.push((timeOf(second) < timeOf(first) ? second : first).shift() as Cue);
  return [...all, ...first, ...second];
}
