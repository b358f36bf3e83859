import { Event } from '../runtime/event.js';
import type { Port } from '../runtime/port.js';
import type { Field } from '../sdk/index.js';
import type { Build } from './build.js';
import { quickTypeTest } from './calls.js';
import { type Code, commaList, joined, js, type Part, quote } from './code.js';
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

/** One form in which a program can send an event, which is in the variable `sent`. */
interface Form {
  readonly method: 'send' | 'sendValues';
  readonly shape: 'event' | 'values';
  readonly isMisshapen: Code;
  read(field: Field, index: number): Code;
}

const AS_OBJECT: Form = {
  method: 'send',
  shape: 'event',
  isMisshapen: js`typeof sent !== 'object' || sent === null || Array.isArray(sent)`,
  // Every object seems to have a `constructor`, but an event that lacks that attribute means null.
  read: ({ name }) =>
    name in Object.prototype
      ? js`Object.hasOwn(sent, ${quote(name)}) ? sent[${quote(name)}] : null`
      : js`sent[${quote(name)}]`,
};

const asArray = (length: number): Form => ({
  method: 'sendValues',
  shape: 'values',
  isMisshapen: js`!Array.isArray(sent) || sent.length !== ${length}`,
  read: (_, index) => js`sent[${index}]`,
});

/** With more attributes than this, no `send` is short enough for V8 to inline. */
const NARROW = 8;
const HAS_ODD_TIMESTAMP = js`timestamp !== undefined && !Number.isSafeInteger(timestamp)`;
const PARAMS = [js`sent`, js`timestamp`];

/** The object through which a program sends events. Written last, when it is known what the queries need of time. */
export function compileInput(options: InputOptions, build: Build): Code {
  const code = new InputCode(options, build);
  const send = code.sendOne(AS_OBJECT);
  const sendValues = code.sendOne(asArray(options.port.fields.length));
  return js`{ send: ${send}, sendValues: ${sendValues}, sendBatch: ${code.sendBatch()} }`;
}

class InputCode {
  private readonly port: Code;
  private readonly turns: Code;
  private readonly fields: readonly Field[];
  private readonly columns: readonly Code[];
  /** For each attribute, the test that its usual values pass, if it has one. */
  private readonly tests: readonly (Code | undefined)[];

  constructor(
    private readonly options: InputOptions,
    private readonly build: Build,
  ) {
    const { port } = options;
    this.port = build.module.bind(port, `${port.name}_port`);
    this.turns = build.module.bind(build.environment.services.turns, 'turns');
    this.fields = port.fields;
    this.columns = columnVariables(port.fields.length);
    this.tests = port.fields.map(({ type }, index) => quickTypeTest(this.columns[index] as Code, type));
  }

  sendOne(form: Form): Code {
    const { target, port, isTable } = this.options;
    const { module } = this.build;
    const self = module.name(`${form.method}${port.name}`);
    const publish = target.writtenOut ?? target.one(js`time`, this.columns);
    const careful = (): Code => this.checked(self, this.readChecked(form), publish);
    const mayBeInlined = !target.writtenOut && !isTable && this.fields.length <= NARROW && this.tests.every(Boolean);
    if (!mayBeInlined) return module.function(self, PARAMS, careful);
    const fallback = module.function(`${form.method}${port.name}Carefully`, PARAMS, careful);
    return module.function(self, PARAMS, () => this.brief(form, fallback, publish));
  }

  sendBatch(): Code {
    const { module } = this.build;
    const self = module.name(`sendBatch${this.options.port.name}`);
    const read = js`if (!Array.isArray(sent)) ${this.port}.refuseShape(sent, 'batch');
      events = [];
      const batch = sent;
      for (const sent of batch) {
        try {
          ${this.readChecked(AS_OBJECT)}
          events.push(new ${module.bind(Event)}(0, [${commaList(this.columns)}]));
        } catch (error) {
          ${this.port}.reject(error, sent);
        }
      }`;
    const publish = [
      js`for (const event of events) event.time = time;`,
      js`if (events.length > 0) ${this.options.target.many(js`events`)}`,
    ];
    return module.function(self, PARAMS, () => this.checked(self, read, publish));
  }

  /** Leaves all but the usual event to `fallback`, so that V8 can inline it into its caller, with a short query too. */
  private brief(form: Form, fallback: Code, publish: Code): Code {
    const { columns, turns } = this;
    // If reading throws, the last attribute is left undefined, and fails its test.
    const misfits = this.tests.map((test) => js`!(${test})`);
    const unusual = [...misfits, form.isMisshapen, HAS_ODD_TIMESTAMP, js`${turns}.blocked`];
    return js`let ${commaList(columns)};
      try {
        ${this.fields.map((field, index) => js`${columns[index]} = ${form.read(field, index)};`)}
      } catch {}
      if (${joined(unusual, js` || `)}) return ${fallback}(sent, timestamp);
      ${this.takeTurn(publish)}`;
  }

  private checked(self: Code, read: Part, publish: Part): Code {
    const { port, turns } = this;
    return js`if (${turns}.blocked${this.options.isTable && js` && !${turns}.isNew`}) return ${port}.sendLater(${self}, sent, timestamp);
      let ${commaList(this.columns)}, events;
      try {
        if (${HAS_ODD_TIMESTAMP}) timestamp = ${port}.checkTimestamp(timestamp);
        ${read}
      } catch (error) {
        ${port}.reject(error, sent);
        return ${turns}.finish();
      }
      ${this.takeTurn(publish)}`;
  }

  private readChecked(form: Form): Part {
    return [
      js`if (${form.isMisshapen}) ${this.port}.refuseShape(sent, ${quote(form.shape)});`,
      this.fields.map((field, index) => {
        const [column, fits] = [this.columns[index], this.tests[index]];
        const check = js`${column} = ${this.port}.check(${index}, ${column});`;
        return [js`${column} = ${form.read(field, index)};`, fits ? js`if (!(${fits})) ${check}` : check];
      }),
    ];
  }

  private takeTurn(publish: Part): Code {
    const { turns } = this;
    return js`${turns}.blocked = true;
      try {
        const time = ${this.time()};
        ${publish}
      } finally {
        ${turns}.blocked = ${this.options.isTable ? js`${turns}.isNew` : js`false`};
      }
      if (${turns}.unfinished) ${turns}.finish();`;
  }

  private time(): Code {
    const { module, environment, readsClock, needsTimestamps } = this.build;
    const { timeline, clock } = environment.services;
    if ((readsClock || environment.plan.playback !== undefined) && !this.options.isTable)
      return js`${module.bind(timeline, 'timeline')}.arrive(timestamp)`;
    return needsTimestamps || this.options.shared
      ? js`timestamp ?? ${module.bind(clock, 'clock')}.now()`
      : js`timestamp`;
  }
}
