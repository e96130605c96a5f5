import type { Page } from '../rows/output.ts';
import { Reconciler } from '../rows/reconcile.ts';
import { HEAD, PARTITION, RecordReader, ROW } from '../rows/record.ts';
import { RowReader } from '../rows/row-reader.ts';
import { StampBounds } from '../rows/stamp-bounds.ts';
import { Arena, NONE } from './arena.ts';
import { type DeletedRanges, withDeletion } from './deleted-ranges.ts';
import { RowTree } from './row-tree.ts';

/** A write is merged with the version before it if that is this small, or at most twice its own size. */
const ALWAYS_MERGED_BYTES = 512;
/** What the tree of a partition's range deletions grows by for each, roughly. */
const RANGE_DELETION_BYTES = 2048;

export interface RangeHistory {
  readonly sequence: number;
  readonly ranges: DeletedRanges | null;
  readonly previous: RangeHistory | undefined;
}

export interface TableRows {
  readonly tree: RowTree;
  readonly bounds: StampBounds;
}

const record = new RecordReader();
const olderRow = new RowReader();
const growingRow = new RowReader();
const reconciler = new Reconciler();

/** The recent writes of one shard, all tables together, readable as of any sequence number. */
export class Memtable {
  readonly arena: Arena;
  readonly tables = new Map<number, TableRows>();
  /** By partition. */
  readonly rangeHistories = new Map<number, RangeHistory>();
  private outsideArenaBytes = 0;
  private priority = 1;

  /** It holds the writes after `baseSequence`. */
  constructor(
    readonly baseSequence: number,
    expectedBytes = 0,
  ) {
    this.arena = new Arena(expectedBytes);
  }

  get sizeBytes(): number {
    return this.tables.size === 0 ? 0 : this.arena.length + this.outsideArenaBytes;
  }

  apply(page: Page, start: number, end: number, absoluteSequence: number): void {
    const sequence = absoluteSequence - this.baseSequence;
    record.open(page, start, end);
    for (let operation = record.advance(); operation !== 0; ) {
      if (operation !== PARTITION) throw new Error(`A record has operation ${operation} outside a partition`);
      const table = this.table(record.tableId);
      const treeBytes = table.tree.sizeBytes;
      operation = this.applyPartition(table, sequence);
      this.outsideArenaBytes += table.tree.sizeBytes - treeBytes;
    }
  }

  private table(tableId: number): TableRows {
    let table = this.tables.get(tableId);
    if (table === undefined) {
      table = { tree: new RowTree(this.arena), bounds: new StampBounds() };
      this.tables.set(tableId, table);
    }
    return table;
  }

  /** Applies the operations of the record's current partition, and returns the one that follows them. */
  private applyPartition({ tree, bounds }: TableRows, sequence: number): number {
    const { arena } = this;
    const { high, row } = record;
    let head = this.searchHead(tree);
    let isEmpty = !tree.found;
    if (isEmpty)
      head = tree.insert(head, high, -arena.addPartition(record, record, record.keyStart, record.keyEnd), NONE);
    const partition = -tree.partition(head);
    for (;;) {
      const operation = record.advance();
      if (operation === 0 || operation === PARTITION) return operation;
      if (operation === ROW) {
        const position = isEmpty ? head + 1 : tree.searchRow(high, partition, row.bytes, row.keyStart, row.keyEnd);
        if (!isEmpty && tree.found) this.update(tree, position, sequence);
        else tree.insert(position, high, partition, arena.addVersion(sequence, NONE, NONE, row));
        isEmpty = false;
        bounds.addRow(row);
      } else if (operation === HEAD) {
        this.update(tree, this.searchHead(tree), sequence);
        bounds.addRow(row);
      } else {
        this.deleteRange(partition, sequence);
        bounds.addDeletion(record.deletion());
      }
    }
  }

  private searchHead(tree: RowTree): number {
    return tree.searchPartition(record.high, record.low, record.bytes, record.keyStart, record.keyEnd);
  }

  /**
   * Merging every write into a large row would cost its size each time. Merging only with versions of a like size
   * leaves a chain of logarithmic length, for a logarithmic cost.
   */
  private update(tree: RowTree, position: number, sequence: number): void {
    const { arena } = this;
    const previous = tree.version(position);
    let older = previous;
    let version = arena.addVersion(sequence, previous, older, record.row);
    while (older !== NONE && arena.rowBytes(older) <= Math.max(ALWAYS_MERGED_BYTES, 2 * arena.rowBytes(version))) {
      reconciler.versions[0] = arena.openRow(version, growingRow);
      reconciler.versions[1] = arena.openRow(older, olderRow);
      const merged = reconciler.merge(2, null);
      older = arena.older(older);
      if (merged !== null) arena.length = version;
      version = arena.addVersion(sequence, previous, older, merged ?? record.row);
    }
    tree.setVersion(position, version);
  }

  private deleteRange(partition: number, sequence: number): void {
    const previous = this.rangeHistories.get(partition);
    const slice = record.slice();
    const ranges = withDeletion(previous?.ranges ?? null, slice, record.deletion(), () => this.nextPriority());
    this.rangeHistories.set(partition, { sequence, ranges, previous });
    this.outsideArenaBytes += RANGE_DELETION_BYTES + slice.start.length + slice.end.length;
  }

  /** Xorshift. */
  private nextPriority(): number {
    this.priority ^= this.priority << 13;
    this.priority ^= this.priority >>> 17;
    this.priority ^= this.priority << 5;
    return this.priority;
  }
}
