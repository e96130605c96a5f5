import { type Collection, Collector } from '../../storage/collection/collector.ts';
import type { LogRoot, ShardRoot } from '../../storage/collection/roots.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** Horizons trail by this much beyond retention, so that a scan keeps the SSTables that it started on. */
export const READER_ALLOWANCE_MS = 10 * MINUTE_MS;
const FIRST_PASS_MS = MINUTE_MS;
const SHORTEST_PAUSE_MS = 5 * MINUTE_MS;
const LONGEST_PAUSE_MS = 6 * HOUR_MS;
/** Garbage waits for a pass this part of its keyspace's retention at most. */
const PAUSE_SHARE = 1 / 16;
/** A timer cannot span the longest retention. */
const LONGEST_TIMER_MS = 24 * HOUR_MS;

export interface RetainedShard extends ShardRoot {
  readonly retentionMs: number;
  readonly droppedAtMs: number | null;
}

export interface CollectionCatalog {
  logs(): readonly LogRoot[];
  /** As `RootSource.advance`, moving each horizon towards its retention before `asOfMs`. */
  advanceHorizons(asOfMs: number): Promise<readonly RetainedShard[]>;
}

export interface ScheduleOptions {
  readonly objects: ObjectStore;
  readonly runtime: Runtime;
  readonly catalog: CollectionCatalog;
  readonly onError: (error: unknown) => void;
}

/**
 * Runs a pass soon after start-up, after shards have changed, and when history that the last pass saw runs out. Once a
 * store is idle and its history has gone, there is no timer and no request.
 */
export class CollectionSchedule {
  private readonly collector: Collector;
  private dueAtMs = Number.POSITIVE_INFINITY;
  private cancelTimer: (() => void) | undefined = undefined;
  private running: Promise<void> | undefined = undefined;
  private isClosed = false;

  constructor(private readonly options: ScheduleOptions) {
    this.collector = new Collector(options.objects, options.runtime);
  }

  start(): void {
    this.passBy(this.options.runtime.wallMs() + FIRST_PASS_MS);
  }

  /** A shard has committed a manifest, or its keyspace was dropped or given another retention. */
  changed(retentionMs: number): void {
    this.passBy(this.options.runtime.wallMs() + pauseFor(retentionMs));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.cancelTimer?.();
    this.collector.stop();
    await this.running;
  }

  private passBy(timeMs: number): void {
    if (timeMs >= this.dueAtMs) return;
    this.dueAtMs = timeMs;
    if (this.running === undefined) this.setTimer();
  }

  private setTimer(): void {
    this.cancelTimer?.();
    if (this.isClosed || this.dueAtMs === Number.POSITIVE_INFINITY) return;
    const { runtime } = this.options;
    const delayMs = Math.min(Math.max(0, Math.ceil(this.dueAtMs - runtime.wallMs())), LONGEST_TIMER_MS);
    this.cancelTimer = runtime.after(delayMs, () => {
      if (runtime.wallMs() < this.dueAtMs) return this.setTimer();
      this.dueAtMs = Number.POSITIVE_INFINITY;
      this.running = this.pass().finally(() => {
        this.running = undefined;
        this.setTimer();
      });
    });
  }

  private async pass(): Promise<void> {
    const { catalog, runtime, onError } = this.options;
    let shards: readonly RetainedShard[] = [];
    const advance = async (): Promise<readonly ShardRoot[]> => {
      shards = await catalog.advanceHorizons(runtime.wallMs() - READER_ALLOWANCE_MS);
      return shards;
    };
    try {
      const collection = await this.collector.collect({ logs: () => catalog.logs(), advance });
      this.passBy(nextPassMs(shards, collection, runtime.wallMs()));
    } catch (cause) {
      if (!this.isClosed) onError(new Error('Garbage collection failed, and will be tried again', { cause }));
      this.passBy(runtime.wallMs() + SHORTEST_PAUSE_MS);
    }
  }
}

function nextPassMs(shards: readonly RetainedShard[], collection: Collection, nowMs: number): number {
  let dueAtMs = collection.unfinished ? nowMs + SHORTEST_PAUSE_MS : Number.POSITIVE_INFINITY;
  for (const { shardId, horizonMs, retentionMs, droppedAtMs } of shards) {
    const nextHorizonMs = collection.nextHorizonsMs.get(shardId) ?? droppedAtMs;
    if (horizonMs === null || nextHorizonMs === null) continue;
    const ripeAtMs = nextHorizonMs + retentionMs + READER_ALLOWANCE_MS;
    dueAtMs = Math.min(dueAtMs, Math.max(ripeAtMs, nowMs + pauseFor(retentionMs)));
  }
  return dueAtMs;
}

function pauseFor(retentionMs: number): number {
  return Math.min(Math.max(retentionMs * PAUSE_SHARE, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}
