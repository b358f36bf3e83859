import { FormatError, MAX_RECORD_LENGTH, type Reader, recordTooLong } from '../../sdk/index.js';

const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const COMMA = 44;
const OPEN_BRACKET = 91;
const BACKSLASH = 92;
const CLOSE_BRACKET = 93;
const OPEN_BRACE = 123;
const CLOSE_BRACE = 125;

/**
 * Cuts JSON text into records without parsing them: the elements of top-level arrays, and any other top-level values.
 * Only one record is held at a time.
 */
export class JsonSplitter implements Reader {
  /** The part of the open record that came in earlier pieces. */
  private held = '';
  private line = 1;
  /** The line where the open record starts, or 0 between records. */
  private recordLine = 0;
  private depth = 0;
  private inArray = false;
  private inString = false;
  private escaped = false;
  private previous = 0;

  constructor(private readonly take: (text: string, line: number) => void) {}

  read(chunk: string): void {
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const code = chunk.charCodeAt(index);
      const endsLine = code === LINE_FEED || code === RETURN;
      if (code === RETURN || (code === LINE_FEED && this.previous !== RETURN)) this.line++;
      this.previous = code;

      // A string cannot span lines, so one that lacks its quote ends with its line.
      if (this.inString && !endsLine) {
        this.inString = this.escaped || code !== QUOTE;
        this.escaped = !this.escaped && code === BACKSLASH;
        continue;
      }
      this.inString = false;
      this.escaped = false;

      if (this.depth === 0) {
        const separates = endsLine || code === COMMA || (code === CLOSE_BRACKET && this.inArray);
        if (this.recordLine > 0 && (separates || code === OPEN_BRACE)) this.finish(chunk.slice(start, index));
        if (this.recordLine === 0) {
          if (code === (this.inArray ? CLOSE_BRACKET : OPEN_BRACKET)) {
            this.inArray = !this.inArray;
            continue;
          }
          if (separates || code <= SPACE) continue;
          this.recordLine = this.line;
          start = index;
        }
      }
      if (code === QUOTE) this.inString = true;
      else if (code === OPEN_BRACE || code === OPEN_BRACKET) this.depth++;
      else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && this.depth > 0 && --this.depth === 0) {
        this.finish(chunk.slice(start, index + 1));
      }
    }
    if (this.recordLine > 0) this.hold(chunk.slice(start));
  }

  end(): void {
    if (this.recordLine > 0) this.finish('');
    if (this.inArray) throw new FormatError('the file ends before its array is closed with "]"', this.line);
  }

  private hold(part: string): void {
    this.held += part;
    if (this.held.length > MAX_RECORD_LENGTH) throw recordTooLong(this.recordLine);
  }

  private finish(lastPart: string): void {
    this.hold(lastPart);
    this.take(this.held, this.recordLine);
    this.held = '';
    this.recordLine = 0;
  }
}
