import { type Manifest, manifestsOf, type Owner, type SSTableName } from '../ledger/manifest.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { Stamp } from '../store/versions.ts';
import { retainedManifests } from './walk.ts';

export interface MarkedManifest extends Stamp, Pick<Manifest<SSTableName>, 'epoch'> {
  readonly owner: Owner | null;
}

/** What the retained manifests of one shard need. It lasts from pass to pass, so each manifest is read once. */
export class ShardMarks {
  /** Newest first. */
  manifests: readonly MarkedManifest[] = [];
  /** For each object, the number of the newest manifest that refers to it. */
  private readonly lastUses = new Map<string, number>();

  get keys(): Iterable<string> {
    return this.lastUses.keys();
  }

  /** A failure leaves the marks as they were. */
  async update(objects: ObjectStore, runtime: Runtime, shardId: string, horizonMs: number): Promise<void> {
    const known = this.manifests.at(0);
    if ((await manifestsOf(objects, runtime, shardId).newestNumber()) !== (known?.number ?? 0)) {
      const added: MarkedManifest[] = [];
      const uses = new Map<string, number>();
      let joined = false;
      for await (const { number, nonce, timeMs, body } of retainedManifests(objects, runtime, shardId, horizonMs)) {
        joined = nonce === known?.nonce;
        if (joined) break;
        added.push({ number, nonce, timeMs, epoch: body.epoch, owner: body.owner });
        for (const { key } of body.sstables) if (!uses.has(key)) uses.set(key, number);
      }
      if (!joined) this.lastUses.clear();
      for (const [key, number] of uses) this.lastUses.set(key, number);
      this.manifests = joined ? added.concat(this.manifests) : added;
    }
    this.forgetBefore(horizonMs);
  }

  private forgetBefore(horizonMs: number): void {
    const oldest = this.manifests.findIndex(({ timeMs }) => timeMs <= horizonMs);
    if (oldest < 0) return;
    this.manifests = this.manifests.slice(0, oldest + 1);
    for (const [key, number] of this.lastUses) if (number < this.manifests[oldest].number) this.lastUses.delete(key);
  }
}
