import { type Collection, Collector } from '../../storage/collection/collector.ts';
import type { LogRoot, ShardRoot } from '../../storage/collection/roots.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import type { Horizons } from '../history/horizons.ts';
import type { KeyspaceRoot } from '../history/retention.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** Horizons trail by this much beyond retention, so that a scan keeps the SSTables that it started on. */
const READER_ALLOWANCE_MS = 10 * MINUTE_MS;
const FIRST_PASS_MS = MINUTE_MS;
const SHORTEST_PAUSE_MS = 5 * MINUTE_MS;
const LONGEST_PAUSE_MS = 6 * HOUR_MS;
/** Garbage waits for a pass this part of its keyspace's retention at most. */
const PAUSE_SHARE = 1 / 16;
/** A timer cannot span the longest retention. */
const LONGEST_TIMER_MS = 24 * HOUR_MS;

export interface ScheduleOptions {
  readonly objects: ObjectStore;
  readonly runtime: Runtime;
  readonly horizons: Pick<Horizons, 'advance' | 'forget'>;
  logs(): Promise<readonly LogRoot[]>;
  /** Told of each shard that nobody has taken over since its owner's log was sealed. */
  onAbandoned(keyspaceId: string, shardId: string): void;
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

  /** Something may have become garbage in a keyspace with this retention. */
  changed(retentionSeconds: number): void {
    this.passBy(this.options.runtime.wallMs() + pauseFor(retentionSeconds));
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
    const { horizons, runtime, onAbandoned, onError } = this.options;
    let keyspaces: readonly KeyspaceRoot[] = [];
    const advance = async (): Promise<readonly ShardRoot[]> => {
      keyspaces = await horizons.advance(runtime.wallMs() - READER_ALLOWANCE_MS);
      return keyspaces.flatMap(({ tenant, shardIds, horizonMs }) =>
        shardIds.map((shardId) => ({ tenant, shardId, horizonMs })),
      );
    };
    try {
      const logs = await this.options.logs();
      const collection = await this.collector.collect({ logs: () => logs, advance });
      for (const { keyspaceId, shardIds } of keyspaces) {
        for (const shardId of shardIds) if (collection.abandonedShards.has(shardId)) onAbandoned(keyspaceId, shardId);
      }
      await horizons.forget(collection.emptiedShards);
      this.passBy(nextPassMs(keyspaces, collection, runtime.wallMs()));
    } catch (cause) {
      if (!this.isClosed) onError(new Error('Garbage collection failed, and will be tried again', { cause }));
      this.passBy(runtime.wallMs() + SHORTEST_PAUSE_MS);
    }
  }
}

function nextPassMs(keyspaces: readonly KeyspaceRoot[], collection: Collection, nowMs: number): number {
  let dueAtMs = collection.unfinished ? nowMs + SHORTEST_PAUSE_MS : Number.POSITIVE_INFINITY;
  for (const { shardIds, horizonMs, retentionSeconds, droppedAtMs } of keyspaces) {
    if (horizonMs === null) continue;
    const nextHorizonMs = shardIds.reduce(
      (first, shardId) => Math.min(first, collection.nextHorizonsMs.get(shardId) ?? first),
      droppedAtMs ?? Number.POSITIVE_INFINITY,
    );
    const ripeAtMs = nextHorizonMs + retentionSeconds * 1000 + READER_ALLOWANCE_MS;
    dueAtMs = Math.min(dueAtMs, Math.max(ripeAtMs, nowMs + pauseFor(retentionSeconds)));
  }
  return dueAtMs;
}

function pauseFor(retentionSeconds: number): number {
  return Math.min(Math.max(retentionSeconds * 1000 * PAUSE_SHARE, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}
