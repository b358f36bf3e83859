import {
  ArgumentError,
  keyOf,
  type Row,
  ValueError,
  type WindowContext,
  type WindowPolicy,
  window,
} from '../../../sdk/index.js';
import { atLeast } from '../arguments.js';
import { Agenda, type AgendaEntry } from './agenda.js';

interface Session {
  readonly key: unknown;
  start: number;
  /** When it closes: its latest event's time plus the gap. */
  end: number;
  /** Events from before the start, each earlier than the one before it in this list. */
  readonly early: Row[];
  readonly rows: Row[];
}

interface Sessions {
  /** The newest session of each key. A key stays for a while after that expires, since deleting from a Map is slow. */
  byKey: Map<unknown, Session | undefined>;
  /**
   * Every session that has not expired. One that grows is not moved, but put back when its old time comes,
   * so that an event which joins a session touches neither this nor the timers.
   */
  readonly agenda: Agenda<Session>;
}

type State = Sessions | undefined;

const SPARE_KEYS = 64;

function join(session: Session, row: Row, gap: number): void {
  if (row.time >= session.start) {
    session.rows.push(row);
    session.end = Math.max(session.end, row.time + gap);
  } else if (row.time >= session.start - gap) {
    session.early.push(row);
    session.start = row.time;
  } else {
    throw new ValueError(`an event of time ${row.time} is too late for the session that began at ${session.start}`);
  }
}

function expireDue(ctx: WindowContext<State>, sessions: Sessions, now: number, latency: number): void {
  const { byKey, agenda } = sessions;
  for (let session = agenda.takeDue(now); session; session = agenda.takeDue(now)) {
    if (session.end + latency > now) {
      agenda.add(session.end + latency, session);
      continue;
    }
    if (byKey.get(session.key) === session) byKey.set(session.key, undefined);
    const rows = session.early.length === 0 ? session.rows : session.early.reverse().concat(session.rows);
    for (const row of rows) ctx.expire(row, row.time);
  }
  if (agenda.next === undefined) ctx.state = undefined;
  else if (byKey.size > 4 * agenda.size + SPARE_KEYS) sessions.byKey = withoutVacancies(byKey);
}

function withoutVacancies(byKey: Sessions['byKey']): Sessions['byKey'] {
  const open = new Map<unknown, Session>();
  for (const session of byKey.values()) if (session) open.set(session.key, session);
  return open;
}

function loadSessions(entries: AgendaEntry<Session>[]): State {
  if (entries.length === 0) return undefined;
  const oldestFirst = entries.flatMap(([, sessions]) => sessions).sort((a, b) => a.end - b.end);
  return { byKey: new Map(oldestFirst.map((session) => [session.key, session])), agenda: new Agenda(entries) };
}

export const session = window({
  name: 'session',
  description: "Holds each key's events until it has had none for `gap`, and expires them together `latency` later.",
  params: { gap: 'const long', 'key?': 'any?', 'latency?': 'const long' },
  allInside: true,
  setup(site): WindowPolicy<State> {
    const gap = atLeast(site, 'gap', 1);
    const latency = 'latency' in site.constants ? atLeast(site, 'latency', 0) : 0;
    if (latency > gap) throw new ArgumentError('latency', `must not be longer than the gap of ${gap} ms`);
    return {
      onRow(ctx, row, _gap, keyValue = null) {
        const key = keyOf(keyValue);
        ctx.state ??= { byKey: new Map(), agenda: new Agenda() };
        const { byKey, agenda } = ctx.state;
        const newest = byKey.get(key);
        // A session that has closed, but not yet expired, still takes the late events that belong in it.
        if (newest !== undefined && (ctx.now() < newest.end || row.time < newest.end)) {
          join(newest, row, gap);
        } else {
          const opened = { key, start: row.time, end: row.time + gap, early: [], rows: [row] };
          byKey.set(key, opened);
          agenda.add(opened.end + latency, opened);
          if (agenda.next === opened.end + latency) ctx.schedule(agenda.next);
        }
        ctx.keep(row);
      },
      onTimer(ctx) {
        if (ctx.state !== undefined) expireDue(ctx, ctx.state, ctx.now(), latency);
        if (ctx.state?.agenda.next !== undefined) ctx.schedule(ctx.state.agenda.next);
      },
      close(ctx) {
        while (ctx.state?.agenda.next !== undefined) {
          expireDue(ctx, ctx.state, ctx.state.agenda.next, latency);
          ctx.endChunk();
        }
      },
      save: (state) => state?.agenda.entries() ?? [],
      load: loadSessions,
    };
  },
});
