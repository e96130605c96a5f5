import type { ByteWriter } from '../bytes/byte-writer.ts';
import { type Field, isRegularCell } from '../rows/row-window.ts';
import type { StoredRow } from '../rows/source.ts';

/** Where the last `find` of any finder met its values: a start, or -1 for null, and an end for each slot. */
let found = new Int32Array(64);

/** Finds the selected single-cell columns in one pass over a row, whatever order they are selected in. */
export class CellFinder {
  /** Ascending, as cells are stored. */
  private readonly ids: readonly number[];
  private readonly slotsById: ReadonlyMap<number, number>;

  constructor(fields: readonly Field[]) {
    this.ids = [...new Set(fields.filter(isRegularCell).map(({ id }) => id))].sort((a, b) => a - b);
    this.slotsById = new Map(this.ids.map((id, index) => [id, 2 * index]));
    if (found.length < 2 * this.ids.length) found = new Int32Array(2 * this.ids.length);
  }

  /** -1 if the field is not one of those that it finds. */
  slotOf(field: Field | null): number {
    return field === null ? -1 : (this.slotsById.get(field.id) ?? -1);
  }

  find(row: StoredRow): void {
    const { ids } = this;
    for (let index = 0; index < ids.length; index++) {
      found[2 * index] = row.seekColumn(ids[index]) ? row.valueStart : -1;
      found[2 * index + 1] = row.valueEnd;
    }
  }

  /** Appends a value that `find` has found, behind its length. */
  write(row: StoredRow, slot: number, out: ByteWriter): void {
    const start = found[slot];
    const end = found[slot + 1];
    out.int(start < 0 ? -1 : end - start);
    if (start >= 0) out.range(row.view, start, end);
  }
}
