import { type Row, type WindowContext, type WindowPolicy, window } from '../../../sdk/index.js';
import { atLeast } from '../arguments.js';
import { Agenda, type AgendaEntry } from './agenda.js';

type Held = Agenda<Row> | undefined;

function release(ctx: WindowContext<Held>, time: number): void {
  for (let row = ctx.state?.takeDue(time); row; row = ctx.state?.takeDue(time)) ctx.pass(row, time);
  if (ctx.state?.next === undefined) ctx.state = undefined;
}

export const delay = window({
  name: 'delay',
  description: 'Holds each event until `duration` after its timestamp. Nothing expires, so aggregates only grow.',
  params: { duration: 'const long' },
  order: 'never',
  allInside: true,
  setup(site): WindowPolicy<Held> {
    const duration = atLeast(site, 'duration', 0);
    return {
      onRow(ctx, row) {
        const due = row.time + duration;
        ctx.state ??= new Agenda();
        ctx.state.add(due, row);
        ctx.hold(row);
        if (due <= ctx.now()) release(ctx, ctx.now());
        else if (due === ctx.state.next) ctx.schedule(due);
      },
      onTimer(ctx) {
        release(ctx, ctx.now());
        if (ctx.state?.next !== undefined) ctx.schedule(ctx.state.next);
      },
      close(ctx) {
        while (ctx.state?.next !== undefined) {
          release(ctx, ctx.state.next);
          ctx.endChunk();
        }
      },
      save: (held) => held?.entries() ?? [],
      load: (entries: AgendaEntry<Row>[]) => (entries.length === 0 ? undefined : new Agenda(entries)),
    };
  },
});
