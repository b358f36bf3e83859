import type { Port } from '../runtime/port.js';
import type { Field } from '../sdk/index.js';
import type { Build } from './build.js';
import { type Code, commaList, js, lines, objectOf, type Part } from './code.js';
import { columnsOfArray, columnVariables } from './consumer.js';
import { count } from './counting.js';
import type { Reader, Target } from './scope.js';

/** Hands events to a reader whose state is `instance`, or else is in the variable `s` already. */
export function targetOf({ one, many, writtenOut }: Reader, instance?: Code): Target {
  return {
    chunked: true,
    one: (time, values) => js`${one}(${commaList([instance ?? js`s`, time, ...values])});`,
    many: (events) => js`${many}(${instance ?? js`s`}, ${events});`,
    writtenOut:
      writtenOut &&
      js`{
        ${instance && js`const s = ${instance};`}
        ${writtenOut}
      }`,
  };
}

/** Only a sole reader is written out, since V8 inlines no more into a long function than into a short one. */
export function soleWrittenOut(readers: readonly Target[]): Code | undefined {
  return readers.length === 1 ? readers[0]?.writtenOut : undefined;
}

export interface StreamOptions {
  readonly name: string;
  readonly fields: readonly Field[];
  readonly hasReaders: boolean;
  /** Absent for an inner stream, which nobody outside can hear, and whose readers share their sender's instance. */
  readonly port: Port | undefined;
  /** True for what a named window publishes, which is always a chunk. */
  readonly typed: boolean;
  readonly oneByOne: boolean;
  /** True if no query inserts into it, so that its events are those that a program sends. */
  readonly isEntrance: boolean;
}

/** A stream: it gives each chunk to its listeners, and then to each reader in turn. */
export class StreamCode implements Target {
  readonly chunked: boolean;
  readonly readers: Target[] = [];
  writtenOut: Code | undefined;
  private readonly publishOne: Code;
  private readonly publishMany: Code;
  private readonly instance: Part;

  constructor(
    private readonly options: StreamOptions,
    private readonly build: Build,
  ) {
    this.chunked = options.hasReaders;
    this.publishOne = build.module.name(`publish${options.name}`);
    this.publishMany = build.module.name(`publish${options.name}Chunk`);
    this.instance = !options.port && js`s`;
  }

  one(time: Code, values: readonly Code[]): Code {
    return js`${this.publishOne}(${commaList([this.instance, time, ...values])});`;
  }

  many(events: Code): Code {
    return js`${this.publishMany}(${commaList([this.instance, events])});`;
  }

  /** Runs when all readers are known. */
  declare(): void {
    const { module, environment } = this.build;
    const { name, fields, port, typed, oneByOne, isEntrance } = this.options;
    const columns = columnVariables(fields.length);
    const bound = port && module.bind(port, `${name}_port`);
    const tell =
      bound &&
      module.function(`tell${name}`, [js`time`, ...columns], () => {
        return js`const event = ${objectOf(fields, (index) => columns[index])};
        const { listener } = ${bound};
        try {
          listener?.(event, time ?? ${module.bind(environment.services.clock, 'clock')}.now());
        } catch (error) {
          ${bound}.listenerFailed(error, event, time);
        }`;
      });
    const heard = js`${bound}.listener !== null`;

    if (!typed) {
      const announce = [
        port && count('stream', name, 1, this.build),
        tell && js`if (${heard}) ${tell}(${commaList([js`time`, ...columns])});`,
      ];
      module.function(this.publishOne, [this.instance, js`time`, ...columns], () => [
        announce,
        this.readers.map((reader) => reader.one(js`time`, columns)),
      ]);
      const reader = isEntrance ? soleWrittenOut(this.readers) : undefined;
      this.writtenOut = reader && lines(announce, reader);
    }
    if (oneByOne) {
      const publish = this.one(js`time`, columnsOfArray(js`values`, fields.length));
      module.function(this.publishMany, [js`events`], () => js`for (const { time, values } of events) ${publish}`);
      return;
    }
    module.function(this.publishMany, [this.instance, js`events`], () => [
      port && count('stream', name, js`events.length`, this.build),
      tell &&
        js`if (${heard}) for (const { time, values } of events) ${tell}(${commaList([js`time`, ...columnsOfArray(js`values`, fields.length)])});`,
      this.readers.map((reader) => reader.many(js`events`)),
    ]);
  }
}
