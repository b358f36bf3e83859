/** For each window, the rows that leave and enter when an event comes to one that holds `rows`. */
const WINDOWS = {
  'length(1)': ({ rows }, event) => [rows, [event]],
  'length(3)': ({ rows }, event) => [rows.slice(0, -2), [event]],
  'time(25)': (_, event) => [[], [event]],
  'externalTime(at, 30)': ({ rows }, event) => [rows.filter(({ at }) => at + 30 <= event.at), [event]],
  'unique(k)': ({ rows }, event) => [rows.filter(({ k }) => k === event.k), [event]],
  'lengthBatch(2)': ({ rows, open }, event) => (open.push(event) === 2 ? [rows, open.splice(0)] : [[], []]),
};

const passes = ({ filtered }, { v }) => !filtered || v > 0;

/** A join by nested loops. For each trigger it notes a chunk: its pairs, and all that are live after it. */
export class NaiveJoin {
  chunks = [];
  live = [];
  now = 0;

  constructor(join) {
    this.join = join;
    this.sides = ['left', 'right'].map((name) => ({
      ...join[name],
      triggers: (join.only ?? name) === name,
      outer: join.kind.startsWith(name) || join.kind.startsWith('full'),
      rows: [],
      open: [],
    }));
  }

  advanceTo(time) {
    const timed = this.sides.filter(({ window }) => window === 'time(25)');
    const held = timed.flatMap((side) => side.rows.map((row) => ({ side, row, due: row.at + 25 })));
    for (const { side, row, due } of held.sort((a, b) => a.due - b.due).filter(({ due }) => due <= time)) {
      this.now = due;
      this.move(side, [row], []);
    }
    this.now = time;
  }

  send(stream, events) {
    for (const event of events) {
      for (const side of this.sides.filter((each) => each.stream === stream)) {
        // A filter stands before a query's own window, but after a named one.
        if (!side.named && !passes(side, event)) continue;
        if (side.window) this.move(side, ...WINDOWS[side.window](side, event));
        else for (const expired of [false, true]) this.trigger(side, event, expired);
      }
    }
  }

  move(side, leaving, entering) {
    side.rows = [...side.rows.filter((row) => !leaving.includes(row)), ...entering];
    for (const row of leaving) this.trigger(side, row, true);
    if (side.window === 'lengthBatch(2)' && !side.named && entering.length > 0) this.reset(side);
    for (const row of entering) this.trigger(side, row, false);
  }

  trigger(side, event, expired) {
    if (!side.triggers || !passes(side, event)) return;
    const position = this.sides.indexOf(side);
    const other = this.sides[1 - position];
    const pairWith = (partner) => (position === 0 ? [event, partner] : [partner, event]);
    const tried = other.rows.filter((row) => passes(other, row)).map(pairWith);
    const pairs = tried.filter((pair) => this.join.holds(...pair));
    if (pairs.length === 0 && side.outer) pairs.push(pairWith(null));
    this.live = expired ? this.live.filter((pair) => pair[position] !== event) : [...this.live, ...pairs];
    this.chunks.push({ at: this.now, expired, pairs, live: this.live });
    if (expired && !side.window) this.reset(side);
  }

  reset({ triggers }) {
    if (triggers) this.live = [];
  }
}
