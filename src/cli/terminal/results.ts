import { isatty } from 'node:tty';
import { printable } from '../../catalog/marked-line.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';

/** With control characters spelt out as JSON spells them. Tabs and line ends stay. */
export function forTerminal(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\t]+/g, printable);
}

/** A pipe or a file gets the text exactly. A terminal gets nothing that it would take for a command. */
export function printResult(text: string): void {
  writeFully(STDOUT, isatty(STDOUT) ? forTerminal(text) : text);
}
