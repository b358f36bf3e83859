import { messageOf } from './errors.js';
import { type ExtractorContext, FormatError, type Reader } from './format.js';

/** The most characters in one record of a text file, so that a missing quote or line end cannot use up memory. */
export const MAX_RECORD_LENGTH = 8 * 2 ** 20;

export function recordTooLong(line: number): FormatError {
  return new FormatError(`the record that starts here is longer than ${MAX_RECORD_LENGTH} characters`, line);
}

/** Gives the values of one record in the order of the fields, or nothing for one to skip, such as a comment. */
export type RecordParser = (text: string) => unknown[] | undefined;

/** Emits what `parse` makes of a record. If it throws, the record is rejected; a `FormatError` ends the file. */
export function recordTaker(ctx: ExtractorContext<unknown>, parse: RecordParser): (text: string, line: number) => void {
  return (text, line) => {
    try {
      const values = parse(text);
      if (values) ctx.emit(values, line);
    } catch (error) {
      if (error instanceof FormatError) throw new FormatError(error.message, line);
      ctx.reject(messageOf(error), line, text);
    }
  };
}

/** A reader for a format with a record on each line. Blank lines are skipped, unless `keepBlank` is set. */
export function lineReader(ctx: ExtractorContext<unknown>, parse: RecordParser, { keepBlank = false } = {}): Reader {
  const takeRecord = recordTaker(ctx, parse);
  let rest = '';
  let line = 0;
  let afterReturn = false;

  function take(text: string): void {
    line++;
    if (text.length > MAX_RECORD_LENGTH) throw recordTooLong(line);
    if (keepBlank || text.trim() !== '') takeRecord(text, line);
  }

  return {
    read(chunk) {
      if (chunk === '') return;
      const text = afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk;
      afterReturn = chunk.endsWith('\r');
      const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      for (const each of lines) take(each);
      if (rest.length > MAX_RECORD_LENGTH) throw recordTooLong(line + 1);
    },
    end() {
      if (rest !== '') take(rest);
    },
  };
}
