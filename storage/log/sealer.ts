import { LRUCache } from 'lru-cache';
import { type Runtime, sleep } from '../runtime/runtime.ts';
import type { LogStore } from './log-store.ts';

/** Allows for an owner whose clock runs slower than ours. */
const DRIFT_FACTOR = 1.05;
const REMEMBERED_SEALS = 1024;

export interface Seal {
  /** The number of slots in the log. */
  readonly endSlot: number;
  /** Resolves once a lease of this length, taken before the seal, must have run out. */
  outlast(leaseMs: number): Promise<void>;
}

/** Seals logs and remembers when it first saw each seal, so that the shards of one log share one wait. */
export class Sealer {
  private readonly firstSeenMs = new LRUCache<string, number>({ max: REMEMBERED_SEALS });

  constructor(
    private readonly logs: LogStore,
    private readonly runtime: Runtime,
  ) {}

  /** Once this resolves, no write that the log's owner begins is acknowledged. */
  async seal(logId: string): Promise<Seal> {
    // The store is asked every time: a seal in a slot that was collected says nothing about the rest of the log.
    const endSlot = await this.logs.seal(logId);
    const name = `${logId}/${endSlot}`;
    const seenMs = this.firstSeenMs.get(name) ?? this.runtime.monotonicMs();
    this.firstSeenMs.set(name, seenMs);
    return { endSlot, outlast: (leaseMs) => this.sleepUntil(seenMs + leaseMs * DRIFT_FACTOR) };
  }

  /** Timers may fire early. */
  private async sleepUntil(monotonicMs: number): Promise<void> {
    while (this.runtime.monotonicMs() < monotonicMs) {
      await sleep(this.runtime, Math.ceil(monotonicMs - this.runtime.monotonicMs()));
    }
  }
}
