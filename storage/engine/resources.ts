import type { Runtime } from '../runtime/runtime.ts';
import { Cache } from '../sstable/cache.ts';
import { ReadAhead } from '../sstable/read-ahead.ts';
import type { SSTableSizes } from '../sstable/run-writer.ts';
import { SerialQueue } from '../store/serial-queue.ts';

const MIB = 1024 * 1024;

export interface Tuning {
  /** For memtables, read-ahead and the cache together. The cache has what the memtables leave. */
  readonly memoryBytes: number;
  /** Once the memtables that take writes hold this much together, the largest is flushed. */
  readonly memtableBytes: number;
  /** A write is in an SSTable within this time, so that a takeover has little to replay. */
  readonly flushWithinMs: number;
  /** A shard whose takeover would read more of the node's log than this commits a manifest. */
  readonly replayBytes: number;
  readonly sstable: SSTableSizes;
}

export const DEFAULT_TUNING: Tuning = {
  memoryBytes: 224 * MIB,
  memtableBytes: 60 * MIB,
  flushWithinMs: 60_000,
  replayBytes: 256 * MIB,
  sstable: { blockBytes: 16 * 1024, storedBytes: 7.5 * MIB, plainBytes: 64 * MIB },
};

/** Writers wait while the memtables, with those being flushed, hold this many times `memtableBytes`. */
const STALL_FACTOR = 2;
const READ_AHEAD_SHARE = 0.1;
/** A memtable stands for this many times its size in the budget: a flush and a compaction of it need buffers too. */
const MEMTABLE_WEIGHT = 1.25;
/** Each holds a memtable and some slots of the log, outside the budget. */
const REPLAYS_AT_ONCE = 4;

export interface Flushable {
  readonly activeBytes: number;
  readonly holdsLogBack: boolean;
  flushInBackground(): void;
}

/** What the shards of a process share: one budget of memory, and one compaction at a time. */
export class Resources {
  readonly cache: Cache;
  readonly readAhead: ReadAhead;
  readonly compactions = new SerialQueue();
  readonly shards = new Set<Flushable>();
  private readonly replays = Array.from({ length: REPLAYS_AT_ONCE }, () => new SerialQueue());
  private replayCount = 0;
  private activeBytes = 0;
  private frozenBytes = 0;
  private stall: { readonly over: Promise<void>; readonly end: () => void } | undefined = undefined;

  constructor(
    readonly tuning: Tuning,
    runtime: Runtime,
  ) {
    this.cache = new Cache(this.cacheBytes());
    this.readAhead = new ReadAhead(tuning.memoryBytes * READ_AHEAD_SHARE, runtime);
  }

  /** Something to wait for before writing, if writers have outrun the store. Ask again afterwards. */
  stalled(): Promise<void> | undefined {
    if (this.activeBytes + this.frozenBytes < this.tuning.memtableBytes * STALL_FACTOR) return undefined;
    if (this.stall === undefined) {
      let end = (): void => undefined;
      const over = new Promise<void>((resolve) => {
        end = resolve;
      });
      this.stall = { over, end };
    }
    return this.stall.over;
  }

  grown(bytes: number): void {
    this.activeBytes += bytes;
    this.cache.resize(this.cacheBytes());
    if (this.activeBytes < this.tuning.memtableBytes) return;
    [...this.shards].reduce((best, shard) => (shard.activeBytes > best.activeBytes ? shard : best)).flushInBackground();
  }

  /** Called after each flush of rows. Every write is followed by one, so an idle shard needs no timer of its own. */
  advanceIdleShards(): void {
    for (const shard of this.shards) if (shard.holdsLogBack) shard.flushInBackground();
  }

  /** Runs the replay of a log when its turn comes. After a crash, all of a tenant's shards ask at once. */
  replay<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.replays[this.replayCount++ % REPLAYS_AT_ONCE].run(task);
  }

  frozen(bytes: number): void {
    this.activeBytes -= bytes;
    this.frozenBytes += bytes;
  }

  /** A frozen memtable is gone. */
  released(bytes: number): void {
    this.frozenBytes -= bytes;
    this.cache.resize(this.cacheBytes());
    this.wakeWriters();
  }

  /** Lets stalled writers look again. */
  wakeWriters(): void {
    this.stall?.end();
    this.stall = undefined;
  }

  private cacheBytes(): number {
    return this.tuning.memoryBytes * (1 - READ_AHEAD_SHARE) - (this.activeBytes + this.frozenBytes) * MEMTABLE_WEIGHT;
  }
}
