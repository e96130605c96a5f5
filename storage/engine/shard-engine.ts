import { type ClaimOptions, claimShard } from '../ledger/claim.ts';
import type { ShardLedger } from '../ledger/shard-ledger.ts';
import type { Output } from '../rows/output.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { Uploader } from '../sstable/uploader.ts';
import { StorageError } from '../store/errors.ts';
import { type EngineContext, Maintenance } from './maintenance.ts';
import { replayTail } from './recovery.ts';
import type { Flushable } from './resources.ts';
import { RunSet } from './run-set.ts';
import { ShardTree } from './shard-tree.ts';
import { TableWriter } from './table-writer.ts';

const RETRY_FLUSH_MS = 1000;
/** The wait doubles, since a compaction that meets damage does all the work before it again each time. */
const FIRST_COMPACTION_RETRY_MS = 10_000;
const LONGEST_COMPACTION_RETRY_MS = 15 * 60_000;
/** A timer cannot run for ever, and the wall clock may move under it. */
const LONGEST_WAIT_MS = 24 * 3600 * 1000;

export interface EngineOptions
  extends Omit<EngineContext, 'objects'>,
    Omit<ClaimOptions<SSTableReference>, 'recover' | 'onLost'> {
  /** For failures of background work, which is tried again. */
  onError(error: unknown): void;
}

/** One shard's log-structured tree, in the hands of its only writer. */
export class ShardEngine implements Flushable {
  readonly tree: ShardTree;
  readonly maintenance: Maintenance;
  private cancelFlush: (() => void) | undefined = undefined;
  private cancelCompaction: (() => void) | undefined = undefined;
  private flushFailure: unknown = undefined;
  private compactionRetryMs = FIRST_COMPACTION_RETRY_MS;
  private awaitsCompactionRetry = false;
  private isStopped = false;

  private constructor(
    private readonly options: EngineOptions,
    readonly ledger: ShardLedger<SSTableReference>,
    /** Whether the last owner had not released it. */
    readonly tookOver: boolean,
  ) {
    const { storage, resources, runtime } = options;
    this.tree = new ShardTree(ledger, new RunSet(storage.objects, resources), runtime);
    this.maintenance = new Maintenance({ ...options, objects: storage.objects }, ledger, this.tree);
    resources.shards.add(this);
  }

  static async claim(options: EngineOptions): Promise<ShardEngine> {
    const { storage, runtime, rules, resources, log } = options;
    let engine: ShardEngine | undefined;
    let tookOver = false;
    const ledger = await claimShard<SSTableReference>({
      ...options,
      onLost: () => engine?.stop(),
      recover(recovery) {
        tookOver = true;
        const newWriter = (): TableWriter => {
          const uploader = new Uploader(storage.objects, runtime, recovery.newSSTableKey, () => log.admit());
          return new TableWriter(runtime, rules, resources.tuning.sstable, uploader);
        };
        return resources.replay(() => replayTail(recovery, resources.tuning.memtableBytes, newWriter));
      },
    });
    log.admit();
    engine = new ShardEngine(options, ledger, tookOver);
    options.onStoredBytes(ledger.sstables.reduce((sum, { storedBytes }) => sum + storedBytes, 0));
    return engine;
  }

  get activeBytes(): number {
    return this.tree.active.sizeBytes;
  }

  get holdsLogBack(): boolean {
    return this.maintenance.holdsLogBack;
  }

  /** Something to wait for before `write`; ask again afterwards. Throws if no room can come while flushes fail. */
  stalled(): Promise<void> | undefined {
    const stall = this.isStopped ? undefined : this.options.resources.stalled();
    if (stall === undefined || this.flushFailure === undefined) return stall;
    throw new StorageError('not_admitted', 'Memory is full and the store takes no flush', this.flushFailure);
  }

  /** Logs and applies a record in one step, so that no freeze can fall between the two. */
  write(record: Output, writeUnits: number): void {
    const { active } = this.tree;
    const before = active.sizeBytes;
    const sequence = this.ledger.append(record.bytes, 0, record.length, writeUnits);
    try {
      active.apply(record, 0, record.length, sequence);
    } catch (error) {
      // Memory no longer matches the log.
      this.options.log.abandon(error as Error);
      throw new StorageError('outcome_unknown', 'The write was logged but could not be applied', error);
    }
    if (this.cancelFlush === undefined) this.flushAfter(this.options.resources.tuning.flushWithinMs);
    this.options.resources.grown(active.sizeBytes - before);
  }

  async flush(): Promise<void> {
    this.cancelFlush?.();
    this.cancelFlush = undefined;
    const hasRows = this.activeBytes > 0;
    try {
      await this.maintenance.flush();
      this.flushFailure = undefined;
    } catch (error) {
      this.flushFailure = error;
      this.options.resources.wakeWriters();
      if (!this.isStopped) this.flushAfter(RETRY_FLUSH_MS);
      throw error;
    }
    if (hasRows) this.options.resources.advanceIdleShards();
    this.compactInBackground();
  }

  flushInBackground(): void {
    this.flush().catch((error) => this.report(error));
  }

  compactInBackground(): void {
    if (this.maintenance.compactionsStopped || this.awaitsCompactionRetry) return;
    this.maintenance.compactAsDue().then(
      (dueAt) => {
        this.compactionRetryMs = FIRST_COMPACTION_RETRY_MS;
        this.awaitsCompactionRetry = false;
        this.compactAfter(dueAt * 1000 - this.options.runtime.wallMs());
      },
      (error) => {
        if (this.awaitsCompactionRetry) return;
        this.report(error);
        this.awaitsCompactionRetry = true;
        this.compactAfter(this.compactionRetryMs);
        this.compactionRetryMs = Math.min(2 * this.compactionRetryMs, LONGEST_COMPACTION_RETRY_MS);
      },
    );
  }

  /** Flushes, and leaves the shard free for the next owner. */
  async release(): Promise<void> {
    this.maintenance.compactionsStopped = true;
    try {
      await this.ledger.release(() => this.maintenance.flush());
    } finally {
      this.stop();
    }
  }

  /** Lets go of a shard whose keyspace was dropped. */
  discard(): void {
    this.ledger.discard();
    this.stop();
  }

  private flushAfter(delayMs: number): void {
    this.cancelFlush?.();
    this.cancelFlush = this.options.runtime.after(delayMs, () => this.flushInBackground());
  }

  private compactAfter(delayMs: number): void {
    this.cancelCompaction?.();
    if (delayMs === Infinity || this.maintenance.compactionsStopped) return;
    const waitMs = Math.min(Math.max(delayMs, 0), LONGEST_WAIT_MS);
    this.cancelCompaction = this.options.runtime.after(waitMs, () => {
      this.awaitsCompactionRetry = false;
      this.compactInBackground();
    });
  }

  private report(error: unknown): void {
    if (!this.maintenance.compactionsStopped) this.options.onError(error);
  }

  private stop(): void {
    if (this.isStopped) return;
    const { resources } = this.options;
    this.isStopped = this.maintenance.flushesStopped = this.maintenance.compactionsStopped = true;
    this.cancelFlush?.();
    this.cancelCompaction?.();
    resources.shards.delete(this);
    resources.frozen(this.activeBytes);
    resources.released(this.tree.frozen.reduce((sum, { sizeBytes }) => sum + sizeBytes, this.activeBytes));
    this.tree.runs.evict();
  }
}
