import type { Log } from '../log/log.ts';
import type { LogStream } from '../log/log-stream.ts';
import { StorageError } from '../store/errors.ts';
import { SerialQueue } from '../store/serial-queue.ts';
import type { Tier } from '../store/tiers.ts';
import type { Version, Versions } from '../store/versions.ts';
import type { Manifest, Owner, SSTableName } from './manifest.ts';
import type { SSTableNames } from './sstable-names.ts';

/** A point between two records of a shard. */
export interface FlushMark {
  readonly lastSeq: number;
  readonly replaySlot: number;
  readonly logBytes: number;
  /** Settles once the records up to here are durable, unless they were already. */
  readonly durable: Promise<void> | undefined;
}

/** Gives the next list of SSTables from the committed one. It may throw, and then nothing is committed. */
export type ManifestEdit<SSTable> = (sstables: readonly SSTable[]) => readonly SSTable[];

/** What is durable of one shard, in the hands of its only writer: its manifests and its records in the node's log. */
export class ShardLedger<SSTable extends SSTableName> {
  /** Goes into the log with each record. Set it before appending under a new schema. */
  schemaVersion = 0;

  private phase: 'serving' | 'draining' | 'released' = 'serving';
  private readonly commits = new SerialQueue();
  private flushedLogBytes: number;

  /** See `claimShard`. */
  constructor(
    private readonly log: Log,
    private readonly stream: LogStream,
    private readonly manifests: Versions<Manifest<SSTable>>,
    private readonly names: SSTableNames,
    private committed: Version<Manifest<SSTable>>,
    private owner: Owner,
  ) {
    this.flushedLogBytes = log.totalBytes;
  }

  get manifest(): Manifest<SSTable> {
    return this.committed.body;
  }

  /** As of the last commit. */
  get sstables(): readonly SSTable[] {
    return this.committed.body.sstables;
  }

  /** The number of the last record appended. Numbers run on across owners. */
  get lastSeq(): number {
    return this.stream.lastSeq;
  }

  /** Records up to this number are durable. It moves before anyone who waits for them resumes. */
  get durableSeq(): number {
    return this.stream.durableSeq;
  }

  /** Records up to this number are in SSTables. */
  get flushedSeq(): number {
    return this.committed.body.lastSeq;
  }

  /** At or above every server timestamp in a durable record, under any owner. */
  get clockHighWater(): number {
    return this.stream.clockHighWater;
  }

  /** The bytes of the node's log, of any shard, that a takeover of this one would read. A commit with a mark resets it. */
  get replayBytes(): number {
    return this.log.totalBytes - this.flushedLogBytes;
  }

  /** Likewise in slots, each of which is a request to a bucket. */
  get replaySlots(): number {
    return this.log.nextSlot - this.owner.replaySlot;
  }

  /** Call with each server timestamp before appending the record that holds it. */
  raiseClock(timestamp: number): void {
    if (timestamp > this.stream.clockHighWater) this.stream.clockHighWater = timestamp;
  }

  /** Copies a record into the log and gives its number. Throws `not_admitted` once the shard is lost or released. */
  append(bytes: Uint8Array, start: number, end: number, writeUnits: number): number {
    this.admit();
    this.log.append(this.stream, bytes, start, end, writeUnits, this.schemaVersion);
    return this.stream.lastSeq;
  }

  /**
   * Done once every record so far is durable, and the shard is known to have been ours after this call. Nothing if
   * that holds already. It fails only with `outcome_unknown`, since the caller's own record may have been committed.
   */
  durable(): Promise<void> | undefined {
    const { batch } = this.stream;
    // A batch that is not sent yet will itself prove that the shard is ours.
    if (batch !== undefined && batch.attempt === undefined) return batch.durable;
    if (this.phase !== 'released' && this.log.leaseHeld()) return batch?.durable;
    return this.durableWithoutLease();
  }

  /** Whether a read that has arrived may be served. If not, wait for `renewLease`. */
  leaseHeld(): boolean {
    return this.phase === 'serving' && this.log.leaseHeld();
  }

  /** Once this resolves, reads that arrived before the call may be served, with no further check. */
  async renewLease(): Promise<void> {
    this.admit();
    await this.log.renewLease();
    this.admit();
  }

  /** Call in the same synchronous step that freezes the memtable. */
  mark(): FlushMark {
    const { lastSeq, batch } = this.stream;
    return { lastSeq, replaySlot: this.log.nextSlot, logBytes: this.log.totalBytes, durable: batch?.durable };
  }

  /** A key that was never used. Either commit an SSTable under it, or discard it. */
  newSSTableKey(tier?: Tier): string {
    return this.names.next(tier);
  }

  discardSSTableKey(key: string): void {
    this.names.discard(key);
  }

  /**
   * Commits the next manifest, after those asked for earlier. With a mark, the edited SSTables must hold every record
   * up to it and none beyond, so flushes commit in order. If the store leaves the outcome open, the log is abandoned.
   */
  commit(edit: ManifestEdit<SSTable>, mark?: FlushMark): Promise<void> {
    return this.commits.run(async () => {
      // Records beyond a seal must not come back by way of an SSTable.
      await mark?.durable;
      if (this.phase === 'released') this.admit();
      const { lastSeq, replaySlot } = mark ?? { lastSeq: this.flushedSeq, replaySlot: this.owner.replaySlot };
      if (lastSeq < this.flushedSeq) throw new Error(`A flush up to ${lastSeq} followed one up to ${this.flushedSeq}`);
      const sstables = edit(this.sstables);
      const owner = { ...this.owner, replaySlot, settledBelow: this.names.publish(sstables) };
      await this.write({ sstables, lastSeq, owner });
      this.owner = owner;
      this.log.advance(this.stream, replaySlot);
      this.flushedLogBytes = mark?.logBytes ?? this.flushedLogBytes;
    });
  }

  /**
   * Stops reads and writes for good, lets `flush` commit every record, and leaves the shard with no owner, so that
   * the next needs no wait. If that fails the shard is left to a takeover, which ends this log.
   */
  async release(flush: () => Promise<void>): Promise<void> {
    this.admit();
    this.phase = 'draining';
    await flush();
    await this.commits.run(async () => {
      if (this.flushedSeq !== this.lastSeq) throw new Error('A shard was released with records that are not flushed');
      this.phase = 'released';
      await this.write({ owner: null });
      this.log.leave(this.stream);
    });
  }

  /** Stops for good without a manifest, and gives up the records that are not flushed. For a shard that was dropped. */
  discard(): void {
    this.phase = 'released';
    this.log.leave(this.stream);
  }

  private admit(): void {
    if (this.phase !== 'serving') throw new StorageError('not_admitted', 'The shard has been released');
  }

  private async durableWithoutLease(): Promise<void> {
    await this.stream.batch?.durable;
    try {
      await this.log.renewLease();
      if (this.phase === 'released') this.admit();
    } catch (cause) {
      throw new StorageError('outcome_unknown', 'The shard may have another owner by now', cause);
    }
  }

  private async write(changes: Partial<Manifest<SSTable>>): Promise<void> {
    this.log.admit();
    const body = { ...this.committed.body, ...changes, clockHighWater: this.clockHighWater };
    const version = this.manifests.draft(this.committed, body);
    try {
      if (!(await this.manifests.createNewest(version))) throw new Error('another node has taken the shard');
    } catch (cause) {
      const error = new StorageError(
        'outcome_unknown',
        `Could not commit ${this.manifests.keyOf(version.number)}`,
        cause,
      );
      this.log.abandon(error);
      throw error;
    }
    this.committed = version;
  }
}
