import { ByteWriter } from '../bytes/byte-writer.ts';
import { fieldIndex, pathCodecOf } from '../keys/path.ts';
import { derived } from '../schema/lookup.ts';
import type { Column } from '../schema/model.ts';
import { type CqlType, isMultiCell, type UserType, type Value } from '../types/type.ts';
import type { StoredRow } from './source.ts';

// How a column is stored:
//   a set        one cell for each element: the path is its key encoding, and the value is empty
//   a map        one cell for each entry: the path is the key's encoding
//   a list       one cell for each element: the path is an id that sorts in list order
//   a user type  one cell for each field: the path is its 2-byte index
//   the rest     one cell with no path; frozen values and a counter's 8-byte total too

/** Appends a column's bare wire value. The row stands at the column's first cell, and is moved past its last. */
export type CellJoiner = (row: StoredRow, out: ByteWriter) => void;

const scratch = new ByteWriter();

export const cellJoinerOf = derived(compileJoiner);

/** A copy of the value of a static or regular column. */
export function readColumn(row: StoredRow | null, column: Column): Value {
  if (row === null || !row.seekColumn(column.id)) return null;
  scratch.length = 0;
  cellJoinerOf(column.type)(row, scratch);
  return scratch.copy();
}

/** Appends the value of the current cell, behind its length. */
export function writeCell(row: StoredRow, out: ByteWriter): void {
  out.int(row.valueEnd - row.valueStart);
  out.range(row.view, row.valueStart, row.valueEnd);
}

function compileJoiner(type: CqlType): CellJoiner {
  if (!isMultiCell(type)) return (row, out) => out.range(row.view, row.valueStart, row.valueEnd);
  switch (type.kind) {
    case 'list':
      return collectionJoiner(null, true);
    case 'set':
      return collectionJoiner(type.element, false);
    case 'map':
      return collectionJoiner(type.key, true);
    case 'udt':
      return fieldJoiner(type);
  }
}

function collectionJoiner(pathType: CqlType | null, hasValues: boolean): CellJoiner {
  const paths = pathType === null ? null : pathCodecOf(pathType);
  return (row, out) => {
    const countAt = out.reserve(4);
    let count = 0;
    do {
      if (paths !== null) {
        const begun = out.beginValue();
        paths.write(row, out);
        out.endValue(begun);
      }
      if (hasValues) writeCell(row, out);
      count++;
    } while (row.nextCell());
    out.view.setInt32(countAt, count);
  };
}

function fieldJoiner(type: UserType): CellJoiner {
  const fieldCount = type.fields.length;
  return (row, out) => {
    let hasCell = true;
    for (let index = 0; index < fieldCount; index++) {
      if (hasCell && fieldIndex(row.bytes, row.pathStart) === index) {
        writeCell(row, out);
        hasCell = row.nextCell();
      } else {
        out.int(-1);
      }
    }
  };
}
