import { isRetired } from '../collection/retired.ts';
import { retainedManifests } from '../collection/walk.ts';
import { refuseLostManifests } from '../ledger/lost-manifests.ts';
import type { Manifest, Owner } from '../ledger/manifest.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import type { Storage } from '../store/open-store.ts';
import { forEachAhead } from '../store/read-ahead.ts';
import type { Version } from '../store/versions.ts';
import type { CatalogShard, CatalogView, ReadCatalog } from './catalog-view.ts';

/** If the catalog changes during each of these, the cut takes a schema that is a moment newer than its rows. */
const ATTEMPTS_AT_A_STILL_CATALOG = 8;

export type StoredManifest = Version<Manifest<SSTableReference>>;

/** The slots of one log from `from` up to, and without, `to`. */
export interface LogStretch {
  readonly log: string;
  readonly from: number;
  readonly to: number;
}

/** What a crash at one moment would have left of the live keyspaces. */
export interface Cut {
  readonly catalogEntries: number;
  /** By shard. One that was never written to has none. */
  readonly manifests: ReadonlyMap<string, StoredManifest>;
  readonly tails: readonly LogStretch[];
}

/** The moment of a cut: how far each log had come. A sealed one counts whole, as Infinity. */
interface Moment {
  readonly ends: ReadonlyMap<string, number>;
  /** Read after the ends, so that its schema fits every record below them. */
  readonly catalog: CatalogView;
}

/**
 * Finds a cut by reading alone. One node writes at a time, so a prefix of its log holds, with any part of a logged
 * batch, the intent that brings the rest. Each manifest must then hold nothing from beyond that prefix.
 */
export async function findCut(storage: Storage, runtime: Runtime, readCatalog: ReadCatalog): Promise<Cut> {
  const earlier = new Map<string, StoredManifest>();
  await forEachAhead(liveShards(await readCatalog()), async ({ shardId }) => {
    for await (const newest of retainedManifests<SSTableReference>(storage.objects, runtime, shardId, Infinity)) {
      earlier.set(shardId, newest);
    }
  });

  const { ends, catalog } = await findMoment(storage, readCatalog);
  const manifests = new Map<string, StoredManifest>();
  await forEachAhead(liveShards(catalog), async (shard) => {
    const later = retainedManifests<SSTableReference>(storage.objects, runtime, shard.shardId, -Infinity);
    const manifest = await manifestAt(ends, earlier.get(shard.shardId), later);
    if (manifest === undefined) await refuseLostManifests(storage.objects, runtime, shard);
    else manifests.set(shard.shardId, manifest);
  });

  const tails: LogStretch[] = [];
  for (const [log, from] of replaySlots([...manifests.values()].map(({ body }) => body.owner))) {
    const end = ends.get(log) ?? Infinity;
    tails.push({ log, from, to: end === Infinity ? await readableEnd(storage, log, true) : end });
  }
  return { catalogEntries: catalog.entryNumber, manifests, tails };
}

/** For each log that these owners name, the lowest slot that one of them needs. */
export function replaySlots(owners: Iterable<Owner | null>): Map<string, number> {
  const slots = new Map<string, number>();
  for (const owner of owners) {
    if (owner !== null) slots.set(owner.log, Math.min(owner.replaySlot, slots.get(owner.log) ?? Infinity));
  }
  return slots;
}

/** How far a takeover would read a log now. */
export async function readableEnd({ objects, logs }: Storage, log: string, isSealed: boolean): Promise<number> {
  return (await isRetired(objects, log)) ? 0 : logs.end(log, isSealed);
}

function liveShards({ shards }: CatalogView): CatalogShard[] {
  return shards.filter(({ isLive }) => isLive);
}

async function findMoment(storage: Storage, readCatalog: ReadCatalog): Promise<Moment> {
  let catalog = await readCatalog();
  for (let attempt = 1; ; attempt++) {
    const { logs, entryNumber } = catalog;
    const ends = new Map<string, number>();
    for (const { id, sealed } of logs) ends.set(id, sealed ? Infinity : await readableEnd(storage, id, false));
    catalog = await readCatalog();
    if (catalog.entryNumber === entryNumber || attempt === ATTEMPTS_AT_A_STILL_CATALOG) return { ends, catalog };
  }
}

/**
 * The manifest from before the moment serves, unless the shard was claimed in between: then it is that claim. A later
 * one will not do, since a compaction may have dropped what the cut's schema still has.
 */
async function manifestAt(
  ends: Moment['ends'],
  earlier: StoredManifest | undefined,
  newestFirst: AsyncIterable<StoredManifest>,
): Promise<StoredManifest | undefined> {
  let claim: StoredManifest | undefined;
  for await (const manifest of newestFirst) {
    const { epoch, owner } = manifest.body;
    if (epoch === earlier?.body.epoch || (claim !== undefined && epoch < claim.body.epoch)) break;
    // The first manifest of a branch has no owner, and was there before the catalog showed the branch.
    const isBefore = owner === null ? manifest.number === 1 : owner.replaySlot < (ends.get(owner.log) ?? 0);
    if (isBefore) claim = manifest;
  }
  return claim ?? earlier;
}
