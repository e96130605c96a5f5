import { CqlError } from '../../cql/errors.ts';
import { type ShardCut, seedShard } from '../../storage/history/seed.ts';
import { StorageError } from '../../storage/store/errors.ts';
import { readAhead } from '../../storage/store/read-ahead.ts';
import type { BranchCall, PlacedKeyspace, ShardPlace } from '../contract.ts';
import type { ShardPool } from '../node/shard-pool.ts';
import { fail } from '../shard/failures.ts';
import { rulesOf } from '../shard/keyspace-rules.ts';
import { HIDDEN_TABLES } from '../shard/shard.ts';
import type { Writes } from '../write/writes.ts';
import { cutAt, cutNow } from './cuts.ts';

/** Gives a branch's shards their data, finishes the logged batches that the cut fell into, and leaves them asleep. */
export async function fillBranch(pool: ShardPool, writes: Writes, call: BranchCall): Promise<void> {
  const { source, branch } = call;
  try {
    const withIntents = await seedShards(pool, call);
    await allOver(withIntents.map(async (place) => writes.inheritIntents(await pool.wake(branch, place), source.id)));
    await allOver(branch.shards.map((place) => pool.release(place)));
  } catch (error) {
    await Promise.all(branch.shards.map((place) => pool.discard(place)));
    if (!isOutcomeUnknown(error)) fail(error);
    throw new CqlError('unavailable', 'The store failed, and no branch was made. Try again.', { cause: error });
  }
}

/** Gives the shards that may hold intents. */
async function seedShards(pool: ShardPool, { source, branch, atMs }: BranchCall): Promise<ShardPlace[]> {
  const cuts = atMs === null ? await cutNow(pool, source) : [];
  const seeding = readAhead(0, source.shards.length, async (index) => {
    const cut = atMs === null ? cuts[index] : await cutAt(pool, source.shards[index], atMs);
    const place = branch.shards[index];
    return cut !== undefined && (await seed(pool, branch, place, cut)) ? [place] : [];
  });
  const withIntents: ShardPlace[] = [];
  for await (const places of seeding) withIntents.push(...places);
  return withIntents;
}

/** Says whether the shard may hold intents. */
async function seed(pool: ShardPool, branch: PlacedKeyspace, place: ShardPlace, cut: ShardCut): Promise<boolean> {
  const { storage, runtime, tuning, catalog } = pool;
  const sstables = await seedShard(
    {
      storage,
      runtime,
      tuning,
      log: () => pool.log,
      tenant: branch.tenant,
      shardId: place.id,
      rules: (tableId) => rulesOf(branch.schema).storageRules(tableId, false, runtime),
    },
    cut,
  );
  const storedBytes = sstables.reduce((sum, sstable) => sum + sstable.storedBytes, 0);
  catalog.reportStoredBytes(branch, place, storedBytes);
  return sstables.some(({ tableId }) => tableId === HIDDEN_TABLES.batchIntents);
}

/** Fails only once all of the work is over, so that none of it wakes a shard that was discarded. */
async function allOver(work: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

function isOutcomeUnknown(error: unknown): boolean {
  if (error instanceof CqlError) return error.code === 'write_timeout';
  return error instanceof StorageError && error.kind === 'outcome_unknown';
}
