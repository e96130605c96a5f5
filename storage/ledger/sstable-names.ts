import type { Log } from '../log/log.ts';
import { keyIn, type Tier } from '../store/tiers.ts';
import type { SSTableName } from './manifest.ts';

/** Names the SSTables of one claim on a shard, and knows which of them may yet be published. */
export class SSTableNames {
  /** Counters by key, lowest first. */
  private readonly unpublished = new Map<string, number>();
  private readonly prefix: string;

  constructor(
    tenant: string,
    shardId: string,
    epoch: number,
    private readonly log: Log,
  ) {
    this.prefix = `sst/${tenant}/${shardId}/${epoch}-${log.id}-`;
  }

  /** The log counts, since a claim that starts again may do so in the same epoch. */
  next(tier: Tier = 'standard'): string {
    const counter = this.log.nextName();
    const key = keyIn(tier, this.prefix + counter);
    this.unpublished.set(key, counter);
    return key;
  }

  discard(key: string): void {
    this.unpublished.delete(key);
  }

  /** Notes that a manifest will hold these, and gives its `settledBelow`. */
  publish(sstables: readonly SSTableName[]): number {
    for (const { key } of sstables) this.unpublished.delete(key);
    const [lowest] = this.unpublished.values();
    return lowest ?? this.log.nextName();
  }
}
