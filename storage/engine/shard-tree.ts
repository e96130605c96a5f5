import type { ShardLedger } from '../ledger/shard-ledger.ts';
import { Memtable } from '../memtable/memtable.ts';
import { MemtableCursor } from '../memtable/memtable-cursor.ts';
import type { DroppedColumns } from '../rows/reconcile.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { PartitionCursor } from '../scan/cursor.ts';
import { type MergeRequest, Merger, type Visitor } from '../scan/merger.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import type { Run } from '../sstable/run.ts';
import { RunCursor } from '../sstable/run-cursor.ts';
import type { RunSet } from './run-set.ts';

/** The memtables and runs of a shard at this moment. A scan keeps those that it began with. */
export class ShardTree {
  active: Memtable;
  /** Being flushed, oldest first. */
  readonly frozen: Memtable[] = [];
  /** By table, a merger that is free for the next scan: making one costs as much as a point read. */
  private readonly idle = new Map<number, { merger: Merger | undefined }>();

  constructor(
    readonly ledger: ShardLedger<SSTableReference>,
    readonly runs: RunSet,
    private readonly runtime: Runtime,
  ) {
    this.active = new Memtable(ledger.lastSeq);
    this.followManifest();
  }

  freeze(): Memtable {
    const memtable = this.active;
    this.frozen.push(memtable);
    this.active = new Memtable(this.ledger.lastSeq, memtable.sizeBytes);
    this.idle.clear();
    return memtable;
  }

  /** Call after each commit. A flushed memtable leaves `frozen` in the same step. */
  followManifest(): void {
    this.runs.update(this.ledger.sstables);
    this.idle.clear();
  }

  /** Shows the live rows: those durable now or, if `latest`, all. It returns a promise only if it had to wait. */
  read(
    tableId: number,
    request: MergeRequest,
    latest: boolean,
    dropped: DroppedColumns | null,
    visitor: Visitor,
  ): void | Promise<void> {
    let slot = this.idle.get(tableId);
    if (slot === undefined) {
      slot = { merger: undefined };
      this.idle.set(tableId, slot);
    }
    const merger = slot.merger ?? new Merger(this.cursors(tableId), this.runtime);
    slot.merger = undefined;
    const reading = merger.read(request, latest, dropped, visitor);
    // One that waited holds blocks that the cache does not count.
    if (reading === undefined) slot.merger = merger;
    return reading;
  }

  /** New cursors over a table's memtables and runs, newest first. */
  cursors(tableId: number, runs: readonly Run[] = this.runs.of(tableId)): PartitionCursor[] {
    const cursors: PartitionCursor[] = [new MemtableCursor(this.active, tableId, this.ledger)];
    for (const memtable of this.frozen.toReversed()) cursors.push(new MemtableCursor(memtable, tableId, this.ledger));
    for (const run of runs) cursors.push(new RunCursor(run, true));
    return cursors;
  }

  /** A bound on the timestamps in a table's memtables and the given runs. */
  oldestTimestamp(tableId: number, runs: readonly Run[]): number {
    return Math.min(
      ...[this.active, ...this.frozen].map(({ tables }) => tables.get(tableId)?.bounds.oldestTimestamp ?? Infinity),
      ...runs.map(({ summary }) => summary.oldestTimestamp),
    );
  }
}
