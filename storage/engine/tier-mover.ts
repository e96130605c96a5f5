import type { ShardLedger } from '../ledger/shard-ledger.ts';
import { checkSSTable } from '../sstable/check.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { deleteUnpublished } from '../sstable/unpublished.ts';
import { missing } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { type Tier, tierOf } from '../store/tiers.ts';

/** A cold class bills every object for 30 days at least, so one that compaction may soon replace stays out of it. */
export const SETTLING_SECONDS = 24 * 3600;
/** Each commit writes a whole manifest, and holds up compactions until it is done. */
const OBJECTS_PER_COMMIT = 16;

/**
 * Moves a shard's SSTables between tiers: it copies an object under a new name and commits that, as a compaction would,
 * and collection removes the old one. What a branch shares with its parent stays where the parent put it.
 */
export class TierMover {
  /** `check` throws to abandon the work. */
  constructor(
    private readonly objects: ObjectStore,
    private readonly ledger: ShardLedger<SSTableReference>,
    private readonly shardId: string,
    private readonly check: () => void,
  ) {}

  /** The second at which something has to move, if nothing changes. */
  dueAt(tier: Tier): number {
    return this.misplaced(tier).reduce((soonest, sstable) => Math.min(soonest, dueAt(sstable, tier)), Infinity);
  }

  /** Moves some of what is due by that second, and says whether anything was. No compaction may run meanwhile. */
  async moveSome(tier: Tier, bySeconds: number): Promise<boolean> {
    const due = this.misplaced(tier).filter((sstable) => dueAt(sstable, tier) <= bySeconds);
    if (due.length === 0) return false;
    const keys = [...new Set(due.map(({ key }) => key))].slice(0, OBJECTS_PER_COMMIT);
    const newKeys = new Map(keys.map((key) => [key, this.ledger.newSSTableKey(tier)]));
    try {
      await this.copyAll(newKeys);
      this.check();
      await this.ledger.commit((sstables) =>
        sstables.map((each) => ({ ...each, key: newKeys.get(each.key) ?? each.key })),
      );
      this.check();
    } finally {
      for (const key of newKeys.values()) this.ledger.discardSSTableKey(key);
    }
    return true;
  }

  private misplaced(tier: Tier): SSTableReference[] {
    return this.ledger.sstables.filter(({ key }) => tierOf(key) !== tier && key.split('/').at(-2) === this.shardId);
  }

  private async copyAll(newKeys: ReadonlyMap<string, string>): Promise<void> {
    try {
      for (const [key, newKey] of newKeys) await this.copy(key, newKey);
    } catch (error) {
      deleteUnpublished(this.objects, newKeys.values());
      throw error;
    }
  }

  private async copy(key: string, newKey: string): Promise<void> {
    this.check();
    const bytes = await this.objects.get(key);
    if (bytes === undefined) throw missing(key);
    // A copy that was damaged on its way would soon be the only one.
    for (const sstable of this.ledger.sstables) if (sstable.key === key) checkSSTable(sstable, bytes);
    if ((await this.objects.create(newKey, bytes)) !== 'mine')
      throw new Error(`The new SSTable key ${newKey} is taken`);
  }
}

function dueAt({ summary }: SSTableReference, tier: Tier): number {
  return tier === 'cold' ? summary.createdAt + SETTLING_SECONDS : 0;
}
