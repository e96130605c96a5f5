import type { Int64 } from '../../cql/bytes/int64.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import { writeUnitsOf } from '../../cql/write/bind.ts';
import { type Currents, momentAt, mutate } from '../../cql/write/mutate.ts';
import type { BoundWrite } from '../../cql/write/plan.ts';
import type {
  BatchPart,
  ConditionalCall,
  ConditionalOutcome,
  PlacedKeyspace,
  ShardPlace,
  ShardWrites,
  WriteCall,
} from '../contract.ts';
import type { Shard, Shards } from '../shard/shard.ts';
import { raiseClock } from './clock.ts';
import { announce, decide } from './conditional.ts';
import { LoggedBatches } from './logged-batches.ts';
import { groupByOwner } from './owners.ts';
import { readFirst } from './read-first.ts';
import { resolveShare } from './resolve.ts';
import { TokenLocks } from './token-locks.ts';
import { whenDurable } from './when-durable.ts';

/** Runs writes on a node's shards. A partition is locked from its read to its `apply`, never while the log is written. */
export class Writes implements ShardWrites {
  private readonly locks = new TokenLocks();
  private readonly batches: LoggedBatches;

  constructor(
    private readonly shards: Shards,
    onError: (error: unknown) => void,
  ) {
    this.batches = new LoggedBatches(shards, this.locks, onError);
  }

  write(call: WriteCall, agreedTimestamp: number | null): Eventually<void> {
    if (agreedTimestamp !== null) return this.writeAdmitted(call, agreedTimestamp);
    const shard = this.shards.open(call.keyspace, call.place);
    if (shard instanceof Promise) return shard.then((opened) => this.commit(opened, call, null));
    return this.commit(shard, call, null);
  }

  writeIf(call: ConditionalCall): Eventually<ConditionalOutcome> {
    return andThen(this.shards.open(call.keyspace, call.place), (shard) => {
      const decided = whenDurable(shard, () => this.locks.run(shard, call.writes, tokenOf, () => decide(shard, call)));
      return andThen(decided, (decision) => announce(shard, call, decision));
    });
  }

  readClock(keyspace: PlacedKeyspace, place: ShardPlace): Eventually<number> {
    return andThen(this.shards.open(keyspace, place), (shard) => shard.nextTimestamp());
  }

  resolve(call: WriteCall, agreedTimestamp: number): Eventually<BatchPart[]> {
    return andThen(this.shards.open(call.keyspace, call.place), (shard) =>
      andThen(readFirst(shard, call.writes, call.nowSeconds), (currents) => {
        const resolve = () => resolveShare(shard, call, currents, agreedTimestamp);
        return currents.length === 0 ? resolve() : whenDurable(shard, resolve);
      }),
    );
  }

  async commitBatch(keyspace: PlacedKeyspace, place: ShardPlace, parts: readonly BatchPart[]): Promise<void> {
    await this.batches.commit(await this.shards.open(keyspace, place), parts);
  }

  /**
   * Rolls forward the logged batches that a shard's last owner left unfinished. What cannot be delivered now is tried
   * again in the background, until `close`.
   */
  finishIntents(shard: Shard): Promise<void> {
    return this.batches.finishIntents(shard);
  }

  /** Finishes, in a branch, the logged batches that its source was in the middle of. Other keyspaces get nothing. */
  inheritIntents(shard: Shard, sourceId: string): Promise<void> {
    return this.batches.inheritIntents(shard, sourceId);
  }

  /** Says whether every logged batch is whole. */
  close(): boolean {
    return this.batches.close();
  }

  private async writeAdmitted(call: WriteCall, agreedTimestamp: number): Promise<void> {
    const keyspaceId = call.keyspace.id;
    const owners = await groupByOwner(this.shards, call.writes, ({ partition }) => ({ keyspaceId, token: partition }));
    await Promise.all(
      [...owners].map(async ([shard, writes]) => this.commit(shard, { ...call, writes }, agreedTimestamp)),
    );
  }

  private commit(shard: Shard, call: WriteCall, agreedTimestamp: number | null): Eventually<void> {
    return whenDurable(shard, () =>
      this.locks.run(shard, call.writes, tokenOf, () => {
        const currents = readFirst(shard, call.writes, call.nowSeconds);
        if (currents instanceof Promise) return currents.then((read) => apply(shard, call, read, agreedTimestamp));
        return apply(shard, call, currents, agreedTimestamp);
      }),
    );
  }
}

function apply(
  shard: Shard,
  { writes, nowSeconds }: WriteCall,
  currents: Currents,
  agreedTimestamp: number | null,
): Eventually<void> {
  if (agreedTimestamp !== null) raiseClock(shard, agreedTimestamp);
  // A counter's total must outrank the one it was read from, which may have been written since the agreement.
  const timestamp = agreedTimestamp === null || writes[0].plan.counter ? shard.nextTimestamp() : agreedTimestamp;
  const mutation = shard.mutation();
  mutate(writes, currents, momentAt(shard, timestamp, nowSeconds), mutation);
  return shard.apply(mutation, writeUnitsOf(writes));
}

function tokenOf({ partition }: BoundWrite): Int64 {
  return partition;
}
