import { type Int64, MIN_INT64 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import type { Eventually } from '../eventually.ts';
import { LIMITS } from '../limits.ts';
import { AFTER } from '../restrictions/slices.ts';
import { readColumn } from '../rows/cells.ts';
import type { Step, StoredPartition, StoredRow } from '../rows/source.ts';
import { CONTINUE, type RowSource, type RowVisitor, type Slice } from '../rows/source.ts';
import type { Column } from '../schema/model.ts';
import { copyOf } from '../types/scalars.ts';
import type { Value } from '../types/type.ts';
import type { BoundWrite, Reading } from './plan.ts';

export interface ListCell {
  readonly path: Uint8Array;
  readonly value: Uint8Array;
}

/** About what a list's element weighs in memory, beside its value. */
const LIST_CELL_BYTES = 128;

/** Bounds the work and memory of one request, in which many operations may each go through one large column. */
export class ReadBudget {
  private spentBytes = 0;

  spend(bytes: number): void {
    this.spentBytes += bytes;
    if (this.spentBytes <= LIMITS.requestBytes) return;
    throw invalid(
      `The conditions and list operations of one request may read ${LIMITS.requestBytes / 2 ** 20} MiB at most. ` +
        'Send fewer at once, or keep large collections as rows.',
    );
  }
}

/**
 * What a write found in its row and in its partition's static row, by column id. Its operations keep this up to date,
 * so each sees what those before it in the statement did.
 */
export class Current implements RowVisitor {
  rowExists = false;
  staticRowExists = false;
  readonly values: Value[] = [];
  readonly lists: (ListCell[] | undefined)[] = [];
  examinedBytes = 0;
  /** Of all that was met, deletions included. */
  newestTimestamp: Int64 = MIN_INT64;
  private partition: StoredPartition | null = null;

  constructor(
    readonly write: BoundWrite,
    private readonly reading: Reading,
    private readonly budget: ReadBudget,
  ) {
    for (const { id } of reading.values) this.values[id] = null;
    for (const { id } of reading.lists) this.lists[id] = [];
  }

  read(source: RowSource, nowSeconds: number): Eventually<void> {
    const { plan, partition } = this.write;
    return source.scan({ table: plan.table, partitions: [partition], reversed: false, nowSeconds, lookup: null }, this);
  }

  beginPartition(partition: StoredPartition): readonly Slice[] {
    this.partition = partition;
    this.examinedBytes += partition.keyEnd - partition.keyStart;
    if (partition.staticRow !== null) {
      this.staticRowExists = true;
      this.copy(partition.staticRow, 'static');
    }
    return this.write.clustering === null ? [] : [sliceOfRow(this.write.clustering.key)];
  }

  row(row: StoredRow): Step {
    this.rowExists = true;
    this.copy(row, 'regular');
    return CONTINUE;
  }

  endPartition(): Step {
    this.newestTimestamp = this.partition?.newestTimestamp?.() ?? MIN_INT64;
    this.partition = null;
    return CONTINUE;
  }

  private copy(row: StoredRow, kind: Column['kind']): void {
    this.examinedBytes += row.payloadBytes;
    for (const column of this.reading.values) {
      if (column.kind !== kind) continue;
      const value = readColumn(row, column);
      this.budget.spend(value === null ? 0 : value.length);
      this.values[column.id] = value;
    }
    for (const column of this.reading.lists) {
      if (column.kind === kind) this.lists[column.id] = readListCells(row, column, this.budget);
    }
  }
}

export function sliceOfRow(clustering: Uint8Array): Slice {
  const end = new Uint8Array(clustering.length + 1);
  end.set(clustering);
  end[clustering.length] = AFTER;
  return { start: clustering, end };
}

function readListCells(row: StoredRow, column: Column, budget: ReadBudget): ListCell[] {
  const cells: ListCell[] = [];
  for (let found = row.seekColumn(column.id); found; found = row.nextCell()) {
    budget.spend(LIST_CELL_BYTES + row.valueEnd - row.valueStart);
    cells.push({
      path: copyOf(row.bytes, row.pathStart, row.pathEnd),
      value: copyOf(row.bytes, row.valueStart, row.valueEnd),
    });
  }
  return cells;
}
