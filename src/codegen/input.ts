import { Event } from '../runtime/event.js';
import type { Port } from '../runtime/port.js';
import type { Build } from './build.js';
import { quickTypeTest } from './calls.js';
import { type Code, commaList, js, type Part, quote } from './code.js';
import { columnVariables } from './consumer.js';
import type { Target } from './scope.js';

export interface InputOptions {
  readonly port: Port;
  readonly target: Target;
  /** A table has no time, and may be filled before the app starts. */
  readonly isTable: boolean;
  /** True if several readers must agree on the timestamp of an event that came without one. */
  readonly shared: boolean;
}

/** The object through which a program sends events. Written last, when it is known what the queries need of time. */
export function compileInput({ port, target, isTable, shared }: InputOptions, build: Build): Code {
  const { module, environment } = build;
  const { name, fields } = port;
  const bound = module.bind(port, `${name}_port`);
  const turns = module.bind(environment.services.turns, 'turns');
  const columns = columnVariables(fields.length);

  const check = (read: (index: number) => Code): Part =>
    fields.map(({ type }, index) => {
      const column = columns[index] as Code;
      const fits = quickTypeTest(column, type);
      const checked = js`${column} = ${bound}.check(${index}, ${column});`;
      return [js`${column} = ${read(index)};`, fits ? js`if (!(${fits})) ${checked}` : checked];
    });
  const readEvent = [
    js`if (typeof sent !== 'object' || sent === null || Array.isArray(sent)) ${bound}.refuseShape(sent, 'event');`,
    check((index) => {
      const attribute = quote(fields[index]?.name ?? '');
      // Every object seems to have a `constructor`, but an event that lacks that attribute means null.
      return (fields[index]?.name ?? '') in Object.prototype
        ? js`Object.hasOwn(sent, ${attribute}) ? sent[${attribute}] : null`
        : js`sent[${attribute}]`;
    }),
  ];
  const readValues = [
    js`if (!Array.isArray(sent) || sent.length !== ${fields.length}) ${bound}.refuseShape(sent, 'values');`,
    check((index) => js`sent[${index}]`),
  ];
  const checkTimestamp = js`if (timestamp !== undefined && !Number.isSafeInteger(timestamp)) timestamp = ${bound}.checkTimestamp(timestamp);`;

  const followsTime = (build.readsClock || environment.plan.playback !== undefined) && !isTable;
  const stamp =
    build.needsTimestamps || shared
      ? js`timestamp ?? ${module.bind(environment.services.clock, 'clock')}.now()`
      : js`timestamp`;
  const takeTime = js`const time = ${followsTime ? js`${module.bind(environment.services.timeline, 'timeline')}.arrive(timestamp)` : stamp};`;

  const declare = (hint: string, read: Part, publish: Part): Code => {
    const self = module.name(`${hint}${name}`);
    return module.function(
      self,
      [js`sent`, js`timestamp`],
      () => js`if (${turns}.blocked${isTable && js` && !${turns}.isNew`}) return ${bound}.sendLater(${self}, sent, timestamp);
      let ${commaList(columns)}, events;
      try {
        ${checkTimestamp}
        ${read}
      } catch (error) {
        ${bound}.reject(error, sent);
        return ${turns}.finish();
      }
      ${turns}.blocked = true;
      try {
        ${takeTime}
        ${publish}
      } finally {
        ${turns}.blocked = ${isTable ? js`${turns}.isNew` : js`false`};
      }
      if (${turns}.unfinished) ${turns}.finish();`,
    );
  };

  const readBatch = js`if (!Array.isArray(sent)) ${bound}.refuseShape(sent, 'batch');
    events = [];
    const batch = sent;
    for (const sent of batch) {
      try {
        ${readEvent}
        events.push(new ${module.bind(Event)}(0, [${commaList(columns)}]));
      } catch (error) {
        ${bound}.reject(error, sent);
      }
    }`;
  const publishBatch = [
    js`for (const event of events) event.time = time;`,
    js`if (events.length > 0) ${target.many(js`events`)}`,
  ];
  const publishOne = target.writtenOut ?? target.one(js`time`, columns);
  return js`{ send: ${declare('send', readEvent, publishOne)}, sendValues: ${declare('sendValues', readValues, publishOne)}, sendBatch: ${declare('sendBatch', readBatch, publishBatch)} }`;
}
