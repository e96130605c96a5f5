import type { Int64 } from '../../cql/bytes/int64.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import { DEFAULT_TUNING, type Tuning } from '../../storage/engine/resources.ts';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import { combine } from '../../storage/sstable/summary.ts';
import { SerialQueue } from '../../storage/store/serial-queue.ts';
import {
  type BranchCall,
  type Compute,
  type PlacedKeyspace,
  type ShardPlace,
  type ShardStatus,
  StaleCall,
  shardOf,
  type TableSize,
} from '../contract.ts';
import { fillBranch } from '../history/fill-branch.ts';
import { Reads } from '../read/reads.ts';
import { fail } from '../shard/failures.ts';
import type { HostedShard } from '../shard/hosted-shard.ts';
import { rulesOf } from '../shard/keyspace-rules.ts';
import type { Shard, Shards } from '../shard/shard.ts';
import { Writes } from '../write/writes.ts';
import { type PoolOptions, ShardPool, settled } from './shard-pool.ts';

export interface NodeOptions extends PoolOptions {
  readonly id: string;
  readonly tuning?: Tuning;
}

/** One event loop with its own log and memory budget, hosting many shards. */
export class ComputeNode implements Compute, Shards {
  private readonly reads = new Reads(this);
  private readonly writes = new Writes(this, (error) => this.options.onError(error));
  readonly read = this.reads.read.bind(this.reads);
  readonly write = this.writes.write.bind(this.writes);
  readonly writeIf = this.writes.writeIf.bind(this.writes);
  readonly readClock = this.writes.readClock.bind(this.writes);
  readonly resolve = this.writes.resolve.bind(this.writes);
  readonly commitBatch = this.writes.commitBatch.bind(this.writes);

  private readonly pool: ShardPool;
  /** One at a time, since each may replay as much of the log as the node's memtables held. */
  private readonly branches = new SerialQueue();
  private readonly finishingIntents = new WeakMap<HostedShard, Promise<void>>();

  constructor(private readonly options: NodeOptions) {
    this.pool = new ShardPool(options, options.tuning ?? DEFAULT_TUNING);
  }

  open(keyspace: PlacedKeyspace, place: ShardPlace): Eventually<HostedShard> {
    const shard = this.pool.wake(keyspace, place);
    if (shard instanceof Promise) return shard.then(() => this.open(keyspace, place));
    if (!shard.isServing) return this.startServing(shard).then(() => this.open(keyspace, place));
    if (shard.keyspace === keyspace) return shard;
    if (keyspace.schema.version < shard.keyspace.schema.version) throw new StaleCall();
    shard.adopt(keyspace);
    return shard;
  }

  owner(keyspaceId: string, token: Int64): Eventually<Shard | undefined> {
    const keyspace = this.options.catalog.keyspaceById(keyspaceId);
    if (keyspace === undefined) return undefined;
    const shard = this.pool.wake(keyspace, shardOf(keyspace, token));
    if (!(shard instanceof Promise)) return shard;
    return shard.catch((error) => (error instanceof StaleCall ? undefined : fail(error)));
  }

  /** Opens a shard that no request is waiting for, so that its last owner's log can be collected. */
  async takeOver(keyspace: PlacedKeyspace, place: ShardPlace): Promise<void> {
    try {
      await this.open(keyspace, place);
    } catch (error) {
      if (!(error instanceof StaleCall || this.pool.isClosed)) this.options.onError(error);
    }
  }

  async schemaChanged(keyspace: PlacedKeyspace, former?: PlacedKeyspace): Promise<void> {
    const rules = rulesOf(keyspace.schema);
    // A shard that slept on would keep the rows of what was dropped or truncated, for as long as nobody used it.
    const mustWake = rules.baseIds.size > 0 || (former !== undefined && rules.lacksSomeOf(rulesOf(former.schema)));
    const follow = async (place: ShardPlace): Promise<void> => {
      const shard = await (mustWake ? this.pool.wake(keyspace, place) : settled(this.pool.find(place)));
      shard?.adopt(keyspace);
      shard?.engine.compactInBackground();
      await shard?.builds.completeAll();
    };
    // If the keyspace was dropped meanwhile, there is nothing left to change.
    await Promise.all(keyspace.shards.map(follow)).catch((error) => error instanceof StaleCall || fail(error));
  }

  async keyspaceDropped(keyspace: PlacedKeyspace): Promise<void> {
    await Promise.all(keyspace.shards.map((place) => this.pool.discard(place)));
  }

  flush(keyspace: PlacedKeyspace): Promise<void> {
    return this.onEachShard(keyspace, ({ engine }) => engine.flush());
  }

  compact(keyspace: PlacedKeyspace): Promise<void> {
    return this.onEachShard(keyspace, ({ engine }) => engine.maintenance.compact((_, runs) => runs));
  }

  tierChanged(keyspace: PlacedKeyspace): Promise<void> {
    return this.onEachShard(keyspace, ({ engine }) => engine.maintenance.moveToTier());
  }

  fillBranch(call: BranchCall): Promise<void> {
    return this.branches.run(() => fillBranch(this.pool, this.writes, call));
  }

  status(place: ShardPlace): ShardStatus {
    return this.pool.find(place) === undefined
      ? { node: null, state: 'sleeping' }
      : { node: this.options.id, state: 'serving' };
  }

  async tableSizes(keyspace: PlacedKeyspace, place: ShardPlace): Promise<readonly TableSize[]> {
    const { runs } = (await this.pool.wake(keyspace, place)).engine.tree;
    return keyspace.schema.tables.map(({ id }) => {
      const { partitions, plainBytes } = combine(runs.of(id).map(({ summary }) => summary));
      return { tableId: id, partitions, bytes: plainBytes };
    });
  }

  async close(): Promise<void> {
    // A flush or a branch takes shards over without serving them. Once they are released, nothing tells of the crash.
    const unserved = this.pool.awake.filter(({ engine, isServing }) => engine.tookOver && !isServing);
    await Promise.allSettled(unserved.map((shard) => this.finishIntents(shard)));
    // Only a takeover looks for unfinished batches in other shards than the one that is asked for.
    return this.writes.close() ? this.pool.close() : this.pool.leaveToTakeover();
  }

  private async onEachShard(keyspace: PlacedKeyspace, work: (shard: HostedShard) => Promise<unknown>): Promise<void> {
    await Promise.all(keyspace.shards.map((place) => andThen(this.pool.wake(keyspace, place), work))).catch(fail);
  }

  /**
   * A logged batch that a crash cut short has its intent in one of the shards that the same node held. So before a
   * shard that was taken over serves, all such shards of its tenant finish theirs.
   */
  private async startServing(shard: HostedShard): Promise<void> {
    shard.starting ??= (async () => {
      const held = shard.engine.tookOver ? await this.wakeHeldShards(shard.keyspace.tenant) : [shard];
      await Promise.all(held.map((each) => this.finishIntents(each)));
      shard.isServing = true;
    })().finally(() => {
      shard.starting = undefined;
    });
    await shard.starting.catch(fail);
  }

  private async wakeHeldShards(tenant: string): Promise<HostedShard[]> {
    const { storage, runtime, catalog } = this.options;
    const wakeIfHeld = async (keyspace: PlacedKeyspace, place: ShardPlace): Promise<HostedShard | undefined> => {
      const isHeld =
        this.pool.find(place) !== undefined ||
        (await manifestsOf(storage.objects, runtime, place.id).newest())?.body.owner;
      // A shard that cannot be opened must not stop the others. Its own requests report why.
      return isHeld ? settled(this.pool.wake(keyspace, place)) : undefined;
    };
    const shards = catalog.keyspacesOf(tenant).flatMap((each) => each.shards.map((place) => wakeIfHeld(each, place)));
    return (await Promise.all(shards)).filter((shard) => shard !== undefined);
  }

  private finishIntents(shard: HostedShard): Promise<void> {
    let finishing = this.finishingIntents.get(shard);
    if (finishing === undefined) {
      finishing = this.writes.finishIntents(shard);
      finishing.catch(() => this.finishingIntents.delete(shard));
      this.finishingIntents.set(shard, finishing);
    }
    return finishing;
  }
}
