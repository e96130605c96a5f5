import type { ShardRoot } from '../collection/roots.ts';
import { sstablePrefixes } from '../collection/sstables.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { corrupt } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { manifestsOf } from './manifest.ts';

/** A live keyspace's shard that has no manifest counts as new and empty, unless it turns out to have SSTables. */
export async function refuseLostManifests(
  objects: ObjectStore,
  runtime: Runtime,
  shard: Pick<ShardRoot, 'tenant' | 'shardId'>,
): Promise<void> {
  const listings = await Promise.all(sstablePrefixes(shard).map((prefix) => objects.list(prefix, 1)));
  const manifests = manifestsOf(objects, runtime, shard.shardId);
  if (listings.flat().length === 0 || (await manifests.newestNumber()) > 0) return;
  throw corrupt(manifests.keyOf(1), 'it is missing from the store, as is every later manifest of its shard');
}
