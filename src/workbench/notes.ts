import type { Logger } from '../sdk/index.js';

const MOST_NOTES = 100;
const LONGEST_NOTE = 1000;

/** Keeps the first of what is logged, to show beside a result. */
export class Notes implements Logger {
  readonly all: string[] = [];

  readonly info = (message: string): void => {
    if (this.all.length < MOST_NOTES) this.all.push(String(message).slice(0, LONGEST_NOTE));
  };
  readonly debug = this.info;
  readonly warn = this.info;
  readonly error = this.info;
}
