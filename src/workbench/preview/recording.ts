// What a preview has seen, within fixed bounds however much happens.
import type { Picture } from '../../pipeline/picture.js';
import type { Field, NodePreview, Passage, Preview, PreviewError, PreviewRecord } from '../api.js';
import { Notes } from '../notes.js';
import { changesBetween, clipped, type Look, shown } from './shown.js';

const MOST_PASSAGES = 200;
const MOST_OUTPUTS = 1000;
const MOST_RESULTS = 1000;
const MOST_ERRORS = 200;
/** In characters, for all passages together, and again for all results. */
const ROOM = 4_000_000;

interface OpenPassage {
  readonly passage: Omit<Passage, 'after' | 'error'> & { readonly after: Passage['after'][number][]; error?: string };
  readonly picture: Picture;
}

/** What went in and out of one node. */
class NodeLog {
  private readonly counts = { received: 0, emitted: 0, errors: 0 };
  private readonly passages: Passage[] = [];
  private outputs = 0;
  /** The records that have entered in this turn, which its outputs stem from. */
  private open: OpenPassage[] = [];
  private turn = -1;

  constructor(
    readonly id: string,
    private readonly recording: Recording,
  ) {}

  enter(look: Look, { isAlone = false } = {}): void {
    const { recording } = this;
    this.counts.received++;
    if (isAlone || this.turn !== recording.turn || !this.hasRoom) this.open = [];
    this.turn = recording.turn;
    if (!this.hasRoom) return;
    const { value, picture } = look();
    this.begin({ passage: { before: recording.spend({ time: recording.now(), value }), after: [] }, picture });
  }

  /** Of several records that entered as one chunk, an output goes with the one that it is most like. */
  leave(look: Look, lane = ''): void {
    const { recording } = this;
    this.counts.emitted++;
    const candidates = this.current();
    if (candidates.length === 0 || this.outputs++ >= MOST_OUTPUTS || !recording.hasRoom) return;
    const { value, picture } = look();
    const { passage, changes } = candidates
      .map((each) => ({
        passage: each.passage,
        changes: each.passage.before ? changesBetween(each.picture, picture) : [],
      }))
      .reduce((best, each) => (each.changes.length <= best.changes.length ? each : best));
    passage.after.push(recording.spend({ time: recording.now(), value, changes, ...(lane && { lane }) }));
  }

  fail(message: string): void {
    this.counts.errors++;
    const last = this.current().at(-1);
    if (last) last.passage.error ??= clipped(message);
  }

  finish(): NodePreview {
    return { id: this.id, ...this.counts, passages: this.passages };
  }

  private get hasRoom(): boolean {
    return this.counts.received <= MOST_PASSAGES && this.recording.hasRoom;
  }

  /** In a turn in which nothing entered, the clock brought the output about. */
  private current(): OpenPassage[] {
    if (this.turn !== this.recording.turn) {
      this.turn = this.recording.turn;
      this.open = [];
      if (this.hasRoom && this.outputs < MOST_OUTPUTS) this.begin({ passage: { after: [] }, picture: new Map() });
    }
    return this.open;
  }

  private begin(open: OpenPassage): void {
    this.passages.push(open.passage);
    this.open.push(open);
  }
}

interface Result {
  readonly id: string;
  readonly name: string;
  readonly fields: () => readonly Field[];
  readonly records: PreviewRecord[];
  count: number;
}

export class Recording {
  readonly notes = new Notes();
  /** Rises with each input and each step of the clock. */
  turn = 0;
  /** The input that is being worked on, such as `trades.csv:4`. */
  where: string | undefined;
  private readonly nodes = new Map<string, NodeLog>();
  private readonly results: Result[] = [];
  private readonly errors: PreviewError[] = [];
  private spent = 0;
  private isCut = false;

  constructor(readonly now: () => number) {}

  get hasRoom(): boolean {
    return this.spent < ROOM;
  }

  spend<T>(kept: T): T {
    this.spent += JSON.stringify(kept).length;
    return kept;
  }

  node(id: string): NodeLog {
    const log = this.nodes.get(id) ?? new NodeLog(id, this);
    this.nodes.set(id, log);
    return log;
  }

  /** Gives the function that takes the result's records. */
  result(id: string, name: string, fields: Result['fields']): (value: unknown) => void {
    const result: Result = { id, name, fields, count: 0, records: [] };
    this.results.push(result);
    return (value) => {
      result.count++;
      if (result.records.push({ time: this.now(), value: shown(value) }) > 2 * MOST_RESULTS)
        result.records.splice(0, MOST_RESULTS);
    };
  }

  error(
    { input, ...error }: Omit<PreviewError, 'input' | 'where'> & { readonly input?: unknown },
    isFatal = false,
  ): void {
    if (this.errors.length >= MOST_ERRORS && !isFatal) return;
    this.errors.push({ ...error, message: clipped(error.message), input: shown(input), where: this.where });
  }

  cut(input: string, rows: number): void {
    this.isCut = true;
    this.notes.info(`Only the first ${rows} rows of ${input} were read.`);
  }

  finish(): Preview {
    if (!this.hasRoom) this.notes.info('The records are large, so only the first are shown at each node.');
    const results = this.results.map(({ fields, records, ...result }) => {
      let room = ROOM / this.results.length;
      const fits = (record: PreviewRecord): boolean => {
        room -= JSON.stringify(record).length;
        return room > 0;
      };
      return { ...result, fields: fields(), records: records.slice(-MOST_RESULTS).reverse().filter(fits).reverse() };
    });
    const nodes = [...this.nodes.values()].map((node) => node.finish());
    return {
      problems: [],
      nodes,
      results,
      errors: this.errors,
      notes: this.notes.all,
      time: this.now(),
      isCut: this.isCut,
    };
  }
}
