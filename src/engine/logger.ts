import { printable } from '../catalog/marked-line.js';
import type { Logger } from '../sdk/index.js';

const write = (message: string): void => console.error('%s', printable(message));

/** Standard output is for results, so all of it goes to standard error. */
export const defaultLogger: Logger = { debug: () => {}, info: write, warn: write, error: write };
