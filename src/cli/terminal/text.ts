import { isatty } from 'node:tty';
import { styleText } from 'node:util';

export function isCapable(descriptor: number): boolean {
  return isatty(descriptor) && process.env.TERM !== 'dumb';
}

export function styled(descriptor: number, style: Parameters<typeof styleText>[0], text: string): string {
  return isCapable(descriptor) && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;
}
