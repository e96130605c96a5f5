import type { Runtime } from '../runtime/runtime.ts';
import { StorageError } from '../store/errors.ts';
import { uniqueId } from '../store/unique-id.ts';
import { Batch } from './batch.ts';
import { Lease } from './lease.ts';
import type { LogSettings, LogStore, SlotWriter } from './log-store.ts';
import type { LogStream } from './log-stream.ts';
import { encodeSlot, RECORD_HEADER_BYTES } from './slot-format.ts';

export const MAX_RECORD_BYTES = 128 * 1024 * 1024;
/** A batch that has reached this takes no more records. */
const FULL_BATCH_BYTES = 4 * 1024 * 1024;
/** With no more appends and lease checks than this since the last slot, the node is serving one client at a time. */
const QUIET_REQUESTS = 4;
/** Reads renew a lease once this part of it is spent, so that those which follow never wait. */
const RENEW_AHEAD_AT = 0.5;

/** Why a log has ended. */
export interface LogLoss {
  /** `sealed`: another process has fenced it. `failed`: a write to the store failed, or a shard's fate is unknown. */
  readonly reason: 'sealed' | 'failed' | 'closed';
  readonly error: Error;
}

/**
 * A node's group-committed log, which its shards write to through their ledgers. A log that has ended stays so: the
 * node makes another, and claims its shards anew. While idle it has no timer and sends nothing.
 */
export class Log {
  readonly id: string;
  readonly settings: LogSettings;
  /** Set once the log has ended. */
  loss: LogLoss | undefined = undefined;
  /** Record bytes that are not durable yet. Writers should wait while this is large. */
  waitingBytes = 0;
  /** Record bytes appended so far. */
  totalBytes = 0;

  private readonly writer: SlotWriter;
  private readonly lease: Lease;
  private readonly streams = new Map<LogStream, (loss: LogLoss) => void>();
  /** The batches after the durable prefix, in order: first those in flight, and last the open one, if any. */
  private readonly pending: Batch[] = [];
  private open: Batch | undefined = undefined;
  private durableSlots = 0;
  private sentSlots = 0;
  private readonly writes = new Set<Promise<void>>();
  private floor: number | undefined = undefined;
  private sendPlanned = false;
  private cancelInterval: (() => void) | undefined = undefined;
  private probing: Promise<void> | undefined = undefined;
  private recentRequests = 0;
  private namesGiven = 0;
  private writerClosed: Promise<void> | undefined = undefined;

  /** Does no I/O. `onLost` is called once, after the ledgers were told, unless the log ends by `close`. */
  constructor(
    logs: LogStore,
    private readonly runtime: Runtime,
    private readonly onLost: (loss: LogLoss) => void,
  ) {
    this.id = uniqueId(runtime);
    this.settings = logs.settings;
    this.writer = logs.writer(this.id);
    this.lease = new Lease(runtime, logs.settings.leaseMs);
  }

  /** The slot that the next record would go into. */
  get nextSlot(): number {
    return this.open?.slot ?? this.durableSlots + this.pending.length;
  }

  /** A number that this log has not given before, and above all that it has. */
  nextName(): number {
    return this.namesGiven++;
  }

  /** From now on the floor stays at or below the stream's replay slot. */
  join(stream: LogStream, onLost: (loss: LogLoss) => void): void {
    this.admit();
    this.streams.set(stream, onLost);
    this.floor = undefined;
  }

  /** A manifest with this replay slot was committed. */
  advance(stream: LogStream, replaySlot: number): void {
    stream.replaySlot = replaySlot;
    this.floor = undefined;
  }

  /** No manifest needs the stream's records any more. */
  leave(stream: LogStream): void {
    this.streams.delete(stream);
    this.floor = undefined;
  }

  /** Throws `not_admitted` if the log has ended. */
  admit(): void {
    if (this.loss !== undefined) throw new StorageError('not_admitted', 'The log has ended', this.loss.error);
  }

  append(stream: LogStream, bytes: Uint8Array, start: number, end: number, units: number, schemaVersion: number): void {
    this.admit();
    if (end - start > MAX_RECORD_BYTES) throw new RangeError(`A log record is limited to ${MAX_RECORD_BYTES} bytes`);
    stream.add(bytes, start, end, units, schemaVersion);
    const batch = this.open ?? this.openBatch();
    if (stream.batch !== batch) {
      stream.batch = batch;
      batch.streams.push(stream);
    }
    const sizeBytes = RECORD_HEADER_BYTES + end - start;
    batch.recordBytes += sizeBytes;
    this.waitingBytes += sizeBytes;
    this.totalBytes += sizeBytes;
    this.recentRequests++;
    if (batch.recordBytes >= FULL_BATCH_BYTES) {
      this.closeBatch(batch);
      this.planSend();
    }
  }

  /** Whether no other node can have taken a shard of this log yet. Ask after the request has arrived. */
  leaseHeld(): boolean {
    if (this.loss !== undefined) return false;
    this.recentRequests++;
    const spent = this.lease.spent();
    if (spent >= RENEW_AHEAD_AT && spent < 1 && this.probing === undefined && this.pending.length === 0) {
      // If this fails, the read that finds the lease over probes again and reports it.
      this.probe().catch(() => undefined);
    }
    return spent < 1;
  }

  /** Resolves once the log is known to have been ours at some time after this call, however slow the store is. */
  async renewLease(): Promise<void> {
    const arrival = this.lease.attempt();
    for (;;) {
      this.admit();
      if (this.lease.spent() < 1 || this.lease.renewedAfter(arrival)) return;
      // With a write outstanding, a free slot proves nothing: the seal may be in the slot of that write.
      if (this.pending.length > 0) await this.pending[0].durable.catch(() => undefined);
      else await (this.probing ?? this.probe());
    }
  }

  /** The number of durable slots, once every record so far is in one of them. */
  async durableEnd(): Promise<number> {
    await this.pending.at(-1)?.durable;
    return this.durableSlots;
  }

  /** Ends the log because of `error`. Writes that are waiting fail with `outcome_unknown`. */
  abandon(error: Error): void {
    this.end({ reason: 'failed', error });
  }

  /** Waits for the records so far, and ends the log. Shards that were not released are left to a takeover. */
  async close(): Promise<void> {
    await this.pending.at(-1)?.durable.catch(() => undefined);
    this.end({ reason: 'closed', error: new Error('the node has shut down') });
    await this.writerClosed;
  }

  private openBatch(): Batch {
    const batch = new Batch(this.nextSlot);
    this.pending.push(batch);
    this.open = batch;
    this.planSend();
    return batch;
  }

  private closeBatch(batch: Batch): Uint8Array {
    this.floor ??= [...this.streams.keys()].reduce((low, { replaySlot }) => Math.min(low, replaySlot), batch.slot);
    const header = { log: this.id, slot: batch.slot, timeMs: this.runtime.wallMs(), floor: this.floor };
    const sections = batch.streams.flatMap((stream) => stream.takeSections());
    batch.bytes = encodeSlot(header, sections);
    batch.lastSeqs = batch.streams.map((stream) => stream.lastSeq);
    this.open = undefined;
    return batch.bytes;
  }

  /** Sending waits for the end of the event loop's turn, so that the requests of that turn share a slot. */
  private planSend(): void {
    if (this.sendPlanned) return;
    this.sendPlanned = true;
    this.runtime.soon(() => {
      this.sendPlanned = false;
      this.sendWhatIsDue();
    });
  }

  private sendWhatIsDue(): void {
    while (this.loss === undefined) {
      const inFlight = this.sentSlots - this.durableSlots;
      if (inFlight === this.pending.length || inFlight === this.settings.slotsInFlight) return;
      const batch = this.pending[inFlight];
      if (batch === this.open && inFlight > 0 && this.waitsForInterval(this.pending[inFlight - 1])) return;
      const write = this.send(batch).finally(() => this.writes.delete(write));
      this.writes.add(write);
    }
  }

  private waitsForInterval(previous: Batch): boolean {
    const leftMs = (previous.attempt?.monotonicMs ?? 0) + this.settings.intervalMs - this.runtime.monotonicMs();
    if (leftMs <= 0) return false;
    this.cancelInterval ??= this.runtime.after(Math.ceil(leftMs), () => {
      this.cancelInterval = undefined;
      this.sendWhatIsDue();
    });
    return true;
  }

  private async send(batch: Batch): Promise<void> {
    const quiet = this.recentRequests <= QUIET_REQUESTS;
    this.recentRequests = 0;
    this.stopInterval();
    this.sentSlots++;
    try {
      const bytes = batch.bytes ?? this.closeBatch(batch);
      batch.attempt = this.lease.attempt();
      batch.confirmed = await this.writer.write(batch.slot, bytes, quiet);
    } catch (error) {
      this.abandon(error as Error);
      return;
    }
    if (batch.confirmed) this.extendDurablePrefix();
    else this.endSealed();
  }

  /** A slot counts, for its writers and for the lease, only once all before it do: a seal may be among those. */
  private extendDurablePrefix(): void {
    while (this.pending[0]?.confirmed) {
      const [batch] = this.pending.splice(0, 1);
      this.durableSlots++;
      this.waitingBytes -= batch.recordBytes;
      if (batch.attempt !== undefined) this.lease.renew(batch.attempt);
      batch.streams.forEach((stream, index) => {
        stream.durableSeq = batch.lastSeqs[index];
        if (stream.batch === batch) stream.batch = undefined;
      });
      batch.resolve();
    }
    if (this.pending.length > 0) this.planSend();
  }

  private probe(): Promise<void> {
    const attempt = this.lease.attempt();
    this.probing = this.writer
      .isSealed(this.durableSlots)
      .then((sealed) => (sealed ? this.endSealed() : this.lease.renew(attempt)))
      .finally(() => {
        this.probing = undefined;
      });
    return this.probing;
  }

  private stopInterval(): void {
    this.cancelInterval?.();
    this.cancelInterval = undefined;
  }

  private endSealed(): void {
    this.end({ reason: 'sealed', error: new Error(`another process has sealed log ${this.id}`) });
  }

  private end(loss: LogLoss): void {
    if (this.loss !== undefined) return;
    this.loss = loss;
    this.stopInterval();
    this.open = undefined;
    this.waitingBytes = 0;
    const unknown = new StorageError('outcome_unknown', 'The write may or may not have been stored', loss.error);
    for (const batch of this.pending.splice(0)) batch.reject(unknown);
    this.writerClosed = Promise.all(this.writes).then(() => this.writer.close());
    // A failure to close is reported by `close`, if anyone calls it.
    this.writerClosed.catch(() => undefined);
    for (const notify of [...this.streams.values()]) notify(loss);
    if (loss.reason !== 'closed') this.onLost(loss);
  }
}
