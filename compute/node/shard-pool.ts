import { int64ToBigInt } from '../../cql/bytes/int64.ts';
import { CqlError } from '../../cql/errors.ts';
import type { Eventually } from '../../cql/eventually.ts';
import { Resources, type Tuning } from '../../storage/engine/resources.ts';
import { ShardEngine } from '../../storage/engine/shard-engine.ts';
import { Log } from '../../storage/log/log.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { Storage } from '../../storage/store/open-store.ts';
import { type NodeCatalog, type PlacedKeyspace, type ShardPlace, StaleCall } from '../contract.ts';
import { fail } from '../shard/failures.ts';
import { HostedShard, type ShardHost } from '../shard/hosted-shard.ts';
import { rulesOf } from '../shard/keyspace-rules.ts';

export interface PoolOptions {
  readonly storage: Storage;
  readonly runtime: Runtime;
  readonly catalog: NodeCatalog;
  /** For failures that no request is waiting for. */
  onError(error: unknown): void;
}

/** A log, and the shards that write to it. They end together. */
interface Tenure {
  readonly log: Log;
  readonly shards: Map<string, Eventually<HostedShard>>;
  registered: Promise<void> | undefined;
}

/** The awake shards of a node. A shard is claimed by its first request, and again after the node's log has ended. */
export class ShardPool implements ShardHost {
  readonly storage: Storage;
  readonly runtime: Runtime;
  readonly catalog: NodeCatalog;
  isClosed = false;
  private readonly resources: Resources;
  private tenure: Tenure;

  constructor(
    private readonly options: PoolOptions,
    readonly tuning: Tuning,
  ) {
    this.storage = options.storage;
    this.runtime = options.runtime;
    this.catalog = options.catalog;
    this.resources = new Resources(tuning, options.runtime);
    this.tenure = this.newTenure();
  }

  get log(): Log {
    return this.tenure.log;
  }

  get awake(): HostedShard[] {
    return [...this.tenure.shards.values()].filter((shard) => shard instanceof HostedShard);
  }

  /** Nothing if the shard is asleep. */
  find(place: ShardPlace): Eventually<HostedShard> | undefined {
    return this.tenure.shards.get(place.id);
  }

  wake(keyspace: PlacedKeyspace, place: ShardPlace): Eventually<HostedShard> {
    const { tenure } = this;
    const found = tenure.shards.get(place.id);
    if (found !== undefined) return found;
    const claiming = this.claim(tenure, keyspace, place).catch((error) => {
      tenure.shards.delete(place.id);
      return fail(error);
    });
    tenure.shards.set(place.id, claiming);
    return claiming;
  }

  /** Flushes a shard that no request can reach, and leaves it with no owner. */
  async release(place: ShardPlace): Promise<void> {
    const { shards } = this.tenure;
    await (await shards.get(place.id))?.engine.release();
    shards.delete(place.id);
  }

  /** Lets go of a shard whose keyspace was dropped. */
  async discard(place: ShardPlace): Promise<void> {
    const { shards } = this.tenure;
    const shard = await settled(shards.get(place.id));
    shards.delete(place.id);
    shard?.engine.discard();
  }

  /** Flushes and releases every shard, so that the next owner starts at once. */
  async close(): Promise<void> {
    this.isClosed = true;
    const { log, shards } = this.tenure;
    const releasing = [...shards.values()].map(async (shard) => (await settled(shard))?.engine.release());
    for (const outcome of await Promise.allSettled(releasing)) {
      if (outcome.status === 'rejected' && log.loss === undefined) this.options.onError(outcome.reason);
    }
    await log.close();
  }

  /** Stops as `close` does, but releases no shard. */
  leaveToTakeover(): Promise<void> {
    this.isClosed = true;
    return this.tenure.log.close();
  }

  private newTenure(): Tenure {
    const log = new Log(this.options.storage.logs, this.runtime, ({ reason, error }) => {
      this.tenure = this.newTenure();
      // Whoever sealed the log may have taken this node's place. The catalog knows, and then stops the process.
      if (reason === 'sealed') this.catalog.confirmNode().catch(() => undefined);
      else this.options.onError(error);
    });
    return { log, shards: new Map(), registered: undefined };
  }

  private async claim(tenure: Tenure, planned: PlacedKeyspace, place: ShardPlace): Promise<HostedShard> {
    const { catalog, runtime } = this;
    await catalog.confirmNode();
    if (this.isClosed) throw new CqlError('unavailable', 'The database is shutting down. Try again once it is back.');
    if (catalog.keyspaceById(planned.id) === undefined) throw new StaleCall();
    // The catalog takes the log that was registered last for the one in use.
    tenure.log.admit();
    tenure.registered ??= catalog.registerLog(tenure.log.id).catch((error) => {
      tenure.registered = undefined;
      throw error;
    });
    await tenure.registered;

    let shard: HostedShard | undefined;
    const keyspace = (): PlacedKeyspace => shard?.keyspace ?? catalog.keyspaceById(planned.id) ?? planned;
    const engine = await ShardEngine.claim({
      storage: this.options.storage,
      runtime,
      resources: this.resources,
      log: tenure.log,
      tenant: planned.tenant,
      shardId: place.id,
      range: { first: String(int64ToBigInt(place.firstToken)), last: String(int64ToBigInt(place.lastToken)) },
      rules: (id) => rulesOf(keyspace().schema).storageRules(id, shard?.builds.isBuilding(id) ?? false, runtime),
      tier: () => (catalog.keyspaceById(planned.id) ?? keyspace()).storageTier,
      onStoredBytes: (storedBytes) => catalog.reportStoredBytes(keyspace(), place, storedBytes),
      onError: this.options.onError,
    });
    shard = new HostedShard(this, keyspace(), place, engine);
    tenure.shards.set(place.id, shard);
    engine.compactInBackground();
    return shard;
  }
}

/** The shard, unless its claim fails. */
export async function settled(shard: Eventually<HostedShard> | undefined): Promise<HostedShard | undefined> {
  return shard instanceof Promise ? shard.catch(() => undefined) : shard;
}
