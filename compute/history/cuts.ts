import type { ShardCut } from '../../storage/history/seed.ts';
import { versionAt } from '../../storage/history/version-at.ts';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import type { SSTableReference } from '../../storage/sstable/reference.ts';
import { type PlacedKeyspace, type ShardPlace, StaleCall } from '../contract.ts';
import type { ShardPool } from '../node/shard-pool.ts';
import { HostedShard } from '../shard/hosted-shard.ts';

/** Cuts all the shards in one step and by no clock, so it holds every acknowledged write even if a clock went back. */
export async function cutNow(pool: ShardPool, source: PlacedKeyspace): Promise<ShardCut[]> {
  // A flush is quicker than reading the same records back from the log, and both keyspaces share what it writes.
  await Promise.all(source.shards.map(async (place) => (await pool.wake(source, place)).engine.flush()));
  const shards = source.shards.map((place) => pool.find(place));
  const areAwake = shards.every((shard) => shard instanceof HostedShard);
  if (!areAwake || pool.catalog.keyspaceById(source.id) !== source) throw new StaleCall();
  const cuts = shards.map(({ place, engine: { ledger } }) => ({
    shardId: place.id,
    manifest: ledger.manifest,
    throughSeq: ledger.lastSeq,
    throughMs: Infinity,
  }));
  await Promise.all(shards.map((shard) => shard.engine.ledger.durable()));
  return cuts;
}

/** Nothing if the shard has never been written to. It need not be awake, and its keyspace may have been dropped. */
export async function cutAt(pool: ShardPool, place: ShardPlace, atMs: number): Promise<ShardCut | undefined> {
  const manifests = manifestsOf<SSTableReference>(pool.storage.objects, pool.runtime, place.id);
  const version = await versionAt(manifests, atMs);
  if (version === undefined) return undefined;
  // Knowing the last record spares reading on through those of other shards.
  const shard = pool.find(place);
  const throughSeq = shard instanceof HostedShard ? shard.engine.ledger.lastSeq : Infinity;
  return { shardId: place.id, manifest: version.body, throughSeq, throughMs: atMs };
}
