const BYTES = 16384;
/** The running function's place in the list of names, and the list's length in bytes. */
const HEADER = 8;

/** Shared memory in which an app notes the user's function that it is in, for another thread to read. */
export class Activity {
  /** Generated code writes to the first element: 0 outside any function. */
  readonly cells: Int32Array;

  /** Make one with no argument, and one on the other thread from its `buffer`. */
  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(BYTES)) {
    this.cells = new Int32Array(buffer, 0, 2);
  }

  /** The function that is running now, if any. */
  get running(): string | undefined {
    return this.names()[Atomics.load(this.cells, 0) - 1];
  }

  /** The number that stands for a function, or 0 once there is no room for more names. */
  numberOf(name: string): number {
    const names = this.names();
    if (names.includes(name)) return names.indexOf(name) + 1;
    const line = Buffer.from(`${name}\n`);
    const used = Atomics.load(this.cells, 1);
    if (HEADER + used + line.length > this.buffer.byteLength) return 0;
    line.copy(Buffer.from(this.buffer), HEADER + used);
    Atomics.store(this.cells, 1, used + line.length);
    return names.length + 1;
  }

  private names(): string[] {
    return Buffer.from(this.buffer, HEADER, Atomics.load(this.cells, 1)).toString().split('\n').slice(0, -1);
  }
}
