import { CELL_PATH, ROW_DELETED } from '../../storage/rows/row-format.ts';
import type { RowReader } from '../../storage/rows/row-reader.ts';
import { binary } from './entry-set.ts';

/** The cells that a record writes in one partition, in whichever rows. Entries that depend on others stay as they are. */
export class WrittenCells {
  /** Set by the deletion of a row, a range or the partition. */
  isEverything = false;
  private readonly paths = new Map<number, Set<string> | 'all'>();

  addRow(row: RowReader): void {
    if (row.flags & ROW_DELETED) this.isEverything = true;
    while (!this.isEverything && row.advance()) {
      const known = row.cellFlags & CELL_PATH ? (this.paths.get(row.columnId) ?? new Set<string>()) : 'all';
      if (known !== 'all') known.add(binary(row.bytes, row.pathStart, row.pathEnd));
      this.paths.set(row.columnId, known);
    }
  }

  /** The paths of the elements written. */
  of(columnId: number): ReadonlySet<string> | 'all' | 'none' {
    return this.isEverything ? 'all' : (this.paths.get(columnId) ?? 'none');
  }
}
