import type { CatalogShard, CatalogView, ReadCatalog } from '../backup/catalog-view.ts';
import { replaySlots } from '../backup/cut.ts';
import { retainedManifests } from '../collection/walk.ts';
import { refuseLostManifests } from '../ledger/lost-manifests.ts';
import { manifestsOf, type Owner } from '../ledger/manifest.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { ReferenceSet } from '../sstable/reference-set.ts';
import { Damage } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { forEachAhead } from '../store/read-ahead.ts';
import { Findings, orDamage } from './findings.ts';

/** What the retained manifests of a store need. */
export class Reach {
  manifests = 0;
  readonly sstables = new ReferenceSet();
  /** Of the catalog and the manifests. */
  readonly findings = new Findings();
  private readonly owners: (Owner | null)[] = [];

  private constructor(
    private readonly objects: ObjectStore,
    private readonly runtime: Runtime,
    readonly catalog: CatalogView,
  ) {}

  /** Collection moves the horizons before it deletes. So while they stand still, what is missing is lost. */
  static async find(objects: ObjectStore, runtime: Runtime, readCatalog: ReadCatalog): Promise<Reach> {
    for (;;) {
      const catalog = await orDamage(readCatalog());
      const isLost = catalog instanceof Damage;
      const reach = new Reach(objects, runtime, isLost ? await guessCatalog(objects) : catalog);
      await forEachAhead(reach.catalog.shards, (shard) => reach.addShard(shard));
      if (isLost) reach.findings.add(catalog);
      if (isLost || reach.findings.all.length === 0 || hasSameHorizons(catalog, await readCatalog())) return reach;
    }
  }

  /** For each log, the first slot that is needed. */
  get logs(): Map<string, number> {
    return replaySlots(this.owners);
  }

  private async addShard(shard: CatalogShard): Promise<void> {
    const { objects, runtime, findings } = this;
    const { shardId, horizonMs, isLive } = shard;
    if (horizonMs === null) return;
    const chain = manifestsOf(objects, runtime, shardId);
    let lowest = Infinity;
    const walk = async (from?: number): Promise<true> => {
      for await (const manifest of retainedManifests<SSTableReference>(objects, runtime, shardId, horizonMs, from)) {
        lowest = manifest.number;
        this.manifests++;
        this.sstables.add(manifest.body.sstables);
        this.owners.push(manifest.body.owner);
      }
      return true;
    };
    if (await findings.attempt(walk())) {
      if (lowest === Infinity && isLive) await findings.attempt(refuseLostManifests(objects, runtime, shard));
      return;
    }
    // The time of a damaged manifest is unknown, so those stored below it count as retained.
    for (const number of (await findings.attempt(chain.numbers())) ?? []) {
      if (number < lowest && (await findings.attempt(walk(number)))) return;
    }
  }
}

function hasSameHorizons(earlier: CatalogView, later: CatalogView): boolean {
  const horizons = new Map(later.shards.map(({ shardId, horizonMs }) => [shardId, horizonMs]));
  return earlier.shards.every(({ shardId, horizonMs }) => horizons.get(shardId) === horizonMs);
}

/** Without a catalog, the newest state of each shard in the store is what can still be checked. */
async function guessCatalog(objects: ObjectStore): Promise<CatalogView> {
  const shardIds = new Set((await objects.list('shard/')).map(({ key }) => key.split('/')[1]));
  const shards = [...shardIds].map((shardId) => ({ tenant: '', shardId, horizonMs: Infinity, isLive: false }));
  return { entryNumber: 0, shards, logs: [] };
}
