// hyparquet makes room for a list before it reads the items, so one wrong length would take hundreds of megabytes.
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { DataReader } from 'hyparquet/src/types.js';

/** The types of Thrift's compact protocol that Parquet uses. */
const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, STRUCT] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12];
const LONG_LIST = 15;

/** Throws unless all that a footer or a page's header lists is there. The reader stays where it is. */
export function checkStruct({ view, offset }: DataReader): void {
  skip({ view, offset }, STRUCT);
}

function skip(reader: DataReader, type: number): void {
  const next = (): number => reader.view.getUint8(reader.offset++);
  if (type === STRUCT) {
    for (let field = next(); (field & 15) !== 0; field = next()) {
      if (field >> 4 === 0) readVarInt(reader);
      // A field's type holds its value if that is a boolean.
      if ((field & 15) > FALSE) skip(reader, field & 15);
    }
  } else if (type === LIST) {
    const header = next();
    const length = header >> 4 === LONG_LIST ? readVarInt(reader) >>> 0 : header >> 4;
    for (let item = 0; item < length; item++) skip(reader, header & 15);
  } else if (type === BINARY || type === DOUBLE) {
    const length = type === BINARY ? readVarInt(reader) >>> 0 : 8;
    reader.offset += length - 1;
    next();
  } else if (type === TRUE || type === FALSE || type === BYTE) next();
  else if (type === I16 || type === I32 || type === I64) readVarInt(reader);
  else throw new Error('a description holds a value of an unknown type');
}
