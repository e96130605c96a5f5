import { compareDeletions, type Deletion, newer } from '../rows/deletion.ts';
import {
  compareHalves,
  compareKeys,
  compareKeyTo,
  comparePartitions,
  copyKey,
  type Int64,
  type KeyWindow,
  type PartitionKey,
  type PartitionRange,
  type PartitionWindow,
  type Slice,
} from '../rows/keys.ts';
import { EMPTY_PAGE, Output } from '../rows/output.ts';
import { type DroppedColumns, isPurged, type Purge, Reconciler } from '../rows/reconcile.ts';
import { RowReader } from '../rows/row-reader.ts';
import { StampBounds } from '../rows/stamp-bounds.ts';
import { pause, type Runtime } from '../runtime/runtime.ts';
import type { EntryCursor, PartitionCursor } from './cursor.ts';

export const CONTINUE = 0;
export const NEXT_PARTITION = 1;
export const STOP = 2;
export type Step = typeof CONTINUE | typeof NEXT_PARTITION | typeof STOP;
const WAIT = 3;

/** A long scan lets other work run this often. It reads the clock only once per so many bytes. */
const TURN_MS = 1;
const BYTES_PER_CLOCK_READ = 128 * 1024;
const ENTRY_COST_BYTES = 64;
const NOTHING_MET = new StampBounds();

export interface MergedPartition extends PartitionWindow {
  /** Static cells and the partition's deletion. */
  readonly head: RowReader | null;
  /** The head, if any of its cells is live. */
  readonly staticRow: RowReader | null;
  /** Of all that the scan has met in this partition, live or dead. Only a scan of the latest rows keeps track. */
  newestTimestamp(): Int64;
}

/** What it is shown lies in reused buffers: a partition is valid until its end, a row during the call. */
export interface Visitor {
  /** Returns the slices to read, ascending and disjoint. */
  beginPartition(partition: MergedPartition): readonly Slice[];
  row(row: RowReader): Step;
  endPartition(): Step;
  /**
   * Asked whenever a long scan gives way. True ends it, with no `endPartition`. The rows still to come in the partition
   * lie at or after `rest` or, reversed, before it; null says that there are none.
   */
  shouldStop?(partition: MergedPartition, rest: Uint8Array | null): boolean;
}

/** Is shown dead rows and range deletions too. It reads whole partitions, forward. */
export interface Rewriter extends Visitor {
  boundary(key: KeyWindow, above: Deletion | null): void;
  /** Something to wait for before the next entry. */
  backlog(): Promise<void> | null;
}

export interface MergeRequest {
  readonly partitions: readonly PartitionKey[] | PartitionRange;
  readonly reversed: boolean;
  readonly nowSeconds: number;
}

type Walk<T> = Generator<Promise<void> | null, T, void>;

/** Merges the sources of one table, for reads, flushes and compactions alike. It runs one scan at a time. */
export class Merger implements MergedPartition {
  bytes: Uint8Array = EMPTY_PAGE.bytes;
  view: DataView = EMPTY_PAGE.view;
  high = 0;
  low = 0;
  keyStart = 0;
  keyEnd = 0;
  head: RowReader | null = null;
  staticRow: RowReader | null = null;

  private readonly reconciler = new Reconciler();
  private readonly headCopy = new Output();
  private readonly headReader = new RowReader();
  /** The sources that hold the current partition, their entries, and those of them at the current entry. */
  private readonly holders: PartitionCursor[] = [];
  private readonly active: EntryCursor[] = [];
  private readonly current: EntryCursor[] = [];
  private holderCount = 0;
  private activeCount = 0;
  private currentCount = 0;

  private rewriter: Rewriter | null = null;
  private reversed = false;
  private nowSeconds = 0;
  private partitionDeletion: Deletion | null = null;
  private writtenDeletion: Deletion | null = null;
  private met: StampBounds | null = null;
  private waitingFor: Promise<void> | null = null;
  private workBytes = 0;
  private turnStartMs = -1;

  /** `sources` are newest first. */
  constructor(
    private readonly sources: readonly PartitionCursor[],
    private readonly runtime: Runtime,
  ) {}

  /** Shows the live rows. It returns a promise only if it had to wait. */
  read(request: MergeRequest, latest: boolean, dropped: DroppedColumns | null, visitor: Visitor): void | Promise<void> {
    this.reconciler.dropped = dropped;
    this.reversed = request.reversed;
    this.nowSeconds = request.nowSeconds;
    this.met = latest ? NOTHING_MET : null;
    return this.run(request.partitions, latest, visitor);
  }

  async rewrite(
    range: PartitionRange,
    dropped: DroppedColumns | null,
    purge: Purge | null,
    to: Rewriter,
  ): Promise<void> {
    this.reconciler.dropped = dropped;
    this.reconciler.purge = purge;
    this.rewriter = to;
    await this.run(range, true, to);
  }

  newestTimestamp(): Int64 {
    return (this.met ?? NOTHING_MET).newestTimestamp;
  }

  private run(partitions: MergeRequest['partitions'], latest: boolean, visitor: Visitor): void | Promise<void> {
    for (let index = 0; index < this.sources.length; index++) this.sources[index].begin(latest);
    this.workBytes = 0;
    this.turnStartMs = -1;
    const walk = this.walk(partitions, visitor);
    const first = walk.next();
    if (!first.done) return this.finish(walk, first.value);
  }

  private async finish(walk: Walk<void>, first: Promise<void> | null): Promise<void> {
    await first;
    for (const waitingFor of walk) await waitingFor;
  }

  private *walk(partitions: MergeRequest['partitions'], visitor: Visitor): Walk<void> {
    const { sources, holders, active } = this;
    const range = 'from' in partitions ? partitions : null;
    const keys = 'from' in partitions ? [partitions.from] : partitions;
    let hasOpened = false;
    for (let next = 0; next < keys.length || range !== null; next++) {
      if (next < keys.length) {
        for (let index = 0; index < sources.length; index++) {
          while (!sources[index].seekPartition(keys[next], range === null)) yield sources[index].loading;
        }
      } else {
        for (let index = 0; index < this.holderCount; index++) {
          while (!holders[index].nextPartition()) yield holders[index].loading;
        }
      }
      if (this.mustWait(0)) {
        if (hasOpened && visitor.shouldStop?.(this, null)) return;
        yield this.waitingFor;
      }
      if (!this.choosePartition()) {
        if (range === null) continue;
        return;
      }
      if (range !== null && compareHalves(this.high, this.low, range.through.high, range.through.low) > 0) return;

      this.openPartition();
      hasOpened = true;
      const slices = visitor.beginPartition(this);
      let step: number = CONTINUE;
      for (let done = 0; done < slices.length && step === CONTINUE; done++) {
        const slice = slices[this.reversed ? slices.length - 1 - done : done];
        for (let index = 0; index < this.activeCount; index++) {
          while (!active[index].seek(this.reversed ? slice.end : slice.start, this.reversed))
            yield active[index].loading;
        }
        this.currentCount = 0;
        for (step = this.visitRows(slice, visitor); step === WAIT; step = this.visitRows(slice, visitor)) {
          yield this.waitingFor;
        }
      }
      if (step === STOP || visitor.endPartition() === STOP) return;
    }
  }

  /** Finds the sources at the first partition. */
  private choosePartition(): boolean {
    const { sources, holders } = this;
    let count = 0;
    for (let index = 0; index < sources.length; index++) {
      const source = sources[index];
      if (!source.present) continue;
      const order = count === 0 ? -1 : comparePartitions(source, holders[0]);
      if (order < 0) count = 0;
      if (order <= 0) holders[count++] = source;
    }
    this.holderCount = count;
    if (count === 0) return false;
    const first = holders[0];
    this.bytes = first.bytes;
    this.view = first.view;
    this.high = first.high;
    this.low = first.low;
    this.keyStart = first.keyStart;
    this.keyEnd = first.keyEnd;
    return true;
  }

  private openPartition(): void {
    let heads = 0;
    let deletion: Deletion | null = null;
    this.activeCount = 0;
    if (this.met !== null) this.met = new StampBounds();
    for (let index = 0; index < this.holderCount; index++) {
      const { head, boundaries } = this.holders[index];
      this.active[this.activeCount++] = this.holders[index];
      if (boundaries !== null) this.active[this.activeCount++] = boundaries;
      if (head === null) continue;
      this.reconciler.versions[heads++] = head;
      deletion = newer(deletion, head.deletion());
      this.met?.addRow(head);
    }
    this.partitionDeletion = deletion;
    this.head = this.staticRow = this.writtenDeletion = null;
    const head = heads === 0 ? null : this.reconciler.resolve(heads, null);
    if (head === null) return;
    this.headCopy.clear();
    this.headCopy.range(head, head.start, head.end);
    this.head = this.headReader;
    this.head.open(this.headCopy, 0, this.headCopy.length);
    this.head.nowSeconds = this.nowSeconds;
    if (this.head.isLive()) this.staticRow = this.head;
  }

  /** Runs to the end of the slice, or until the visitor has had enough or something must be waited for. */
  private visitRows(slice: Slice, visitor: Visitor): Step | typeof WAIT {
    const { current, reconciler, reversed } = this;
    for (;;) {
      for (; this.currentCount > 0; this.currentCount--) {
        const cursor = current[this.currentCount - 1];
        if (!cursor.step()) {
          this.waitingFor = cursor.loading;
          return WAIT;
        }
      }
      const shadow = this.chooseEntry();
      const count = this.currentCount;
      this.met?.addDeletion(shadow);
      if (count === 0) return CONTINUE;
      const { entry } = current[0];
      const beyond = reversed ? -compareKeyTo(entry, slice.start) : compareKeyTo(entry, slice.end);
      // A boundary at the very end still counts: it closes a deletion that reaches past the last row.
      if (beyond > 0 || (beyond === 0 && !reversed && !entry.isBoundary)) return CONTINUE;
      if (entry.isBoundary) {
        if (this.rewriter !== null) this.rewriteBoundary(this.rewriter);
      } else {
        for (let index = 0; index < count; index++) {
          reconciler.versions[index] = current[index].entry;
          this.met?.addRow(current[index].entry);
        }
        const row = reconciler.resolve(count, shadow);
        if (row !== null) {
          row.nowSeconds = this.nowSeconds;
          const step = this.rewriter !== null || row.isLive() ? visitor.row(row) : CONTINUE;
          if (step !== CONTINUE) return step;
        }
      }
      if (this.mustWait(entry.end - entry.start))
        return visitor.shouldStop?.(this, this.restAfter(entry)) ? STOP : WAIT;
    }
  }

  private restAfter(entry: RowReader): Uint8Array {
    const key = copyKey(entry);
    return this.reversed || entry.isBoundary ? key : Uint8Array.from([...key, 0xff]);
  }

  /** Finds the cursors at the next entry, and returns the deletion over it. */
  private chooseEntry(): Deletion | null {
    const { active, current } = this;
    let shadow = this.partitionDeletion;
    let count = 0;
    for (let index = 0; index < this.activeCount; index++) {
      const cursor = active[index];
      if (cursor.covering !== null) shadow = newer(shadow, cursor.covering);
      if (cursor.ended) continue;
      const order = count === 0 ? -1 : this.compareEntries(cursor.entry, current[0].entry);
      if (order < 0) count = 0;
      if (order <= 0) current[count++] = cursor;
    }
    this.currentCount = count;
    return shadow;
  }

  private compareEntries(a: RowReader, b: RowReader): number {
    const order = compareKeys(a, b) || Number(b.isBoundary) - Number(a.isBoundary);
    return this.reversed ? -order : order;
  }

  private rewriteBoundary(rewriter: Rewriter): void {
    let above: Deletion | null = null;
    for (let index = 0, passed = 0; index < this.activeCount; index++) {
      const cursor = this.active[index];
      const isPassing = passed < this.currentCount && cursor === this.current[passed];
      if (isPassing) passed++;
      above = newer(above, isPassing ? cursor.entry.deletionBeside(true) : cursor.covering);
    }
    if (compareDeletions(above, this.partitionDeletion) <= 0) above = null;
    if (above !== null && isPurged(this.reconciler.purge, above, above.deletedAt)) above = null;
    if (compareDeletions(above, this.writtenDeletion) === 0) return;
    this.writtenDeletion = above;
    rewriter.boundary(this.current[0].entry, above);
  }

  private mustWait(entryBytes: number): boolean {
    this.workBytes += entryBytes + ENTRY_COST_BYTES;
    if (this.workBytes < BYTES_PER_CLOCK_READ) return false;
    this.workBytes = 0;
    const nowMs = this.runtime.monotonicMs();
    if (this.turnStartMs < 0) this.turnStartMs = nowMs;
    this.waitingFor = this.rewriter?.backlog() ?? (nowMs - this.turnStartMs > TURN_MS ? pause(this.runtime) : null);
    if (this.waitingFor === null) return false;
    this.turnStartMs = -1;
    return true;
  }
}
