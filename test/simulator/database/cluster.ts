import { StaleCall } from '../../../compute/contract.ts';
import { CqlError } from '../../../cql/errors.ts';
import { DEFAULT_TUNING, type Tuning } from '../../../storage/engine/resources.ts';
import { StorageError } from '../../../storage/store/errors.ts';
import { Bucket } from '../world/bucket.ts';
import type { World } from '../world/world.ts';
import { Catalog } from './catalog.ts';
import { Node, type Site } from './node.ts';
import { SCHEMAS, type SharedSchema } from './schema.ts';

const MOST_NODES = 3;

/** The nodes that share a bucket, and an operator who restarts them and sets off their chores. */
export class Cluster implements Site {
  readonly bucket = new Bucket();
  readonly schema: SharedSchema;
  readonly catalog: Catalog;
  readonly tuning: Tuning;
  /** Those that are alive, oldest first. */
  nodes: Node[] = [];
  private readonly retentionMs: number;
  private readonly choreRate: number;
  private started = 0;

  constructor(
    readonly world: World,
    shardCount?: number,
  ) {
    const { random, latencyMs } = world;
    this.schema = random.chance(0.25) ? SCHEMAS[1] : SCHEMAS[0];
    this.catalog = new Catalog(this.schema.keyspace, shardCount ?? random.pick([1, 2, 2, 3]), random.chance(0.5));
    const blockBytes = Math.floor(random.spread(60, 3000));
    this.tuning = {
      ...DEFAULT_TUNING,
      memoryBytes: random.spread(20_000, 1_000_000),
      memtableBytes: random.spread(8000, 120_000),
      flushWithinMs: latencyMs * random.spread(60, 6000),
      replayBytes: random.spread(1000, 50_000),
      sstable: { blockBytes, storedBytes: 6 * blockBytes, plainBytes: 8 * blockBytes },
    };
    this.retentionMs = random.pick([0, 0, 0, world.longMs()]);
    this.choreRate = random.spread(0.015, 0.07);
    this.start();
  }

  start(): Node {
    const node = new Node(this, `node${++this.started}`);
    this.world.trace?.(`${node.name} starts`);
    this.nodes.push(node);
    return node;
  }

  onExit(node: Node): void {
    this.nodes = this.nodes.filter((each) => each !== node);
  }

  /** The node that a client turns to when its own has failed it. One is started if need be. */
  newest(): Node {
    return this.nodes.at(-1) ?? this.start();
  }

  /** Comes between the clients' operations. */
  disturb(): void {
    const { world } = this;
    const node = world.random.pick(this.nodes) ?? this.start();
    const { process, name } = node;
    if (world.fires('clock: jumps', name)) process.jumpClock();
    if (world.fires('process: shutdown', name)) process.soon(() => node.shutDown());
    if (this.nodes.length < MOST_NODES && world.fires('process: rival starts', name)) this.start();
    if (world.random.chance(this.choreRate)) process.soon(() => this.doChore(node).catch(this.excuse));
  }

  readonly excuse = (error: unknown): void => {
    let explained = false;
    for (let cause = error; cause instanceof Error; cause = cause.cause) {
      if (cause instanceof TypeError || cause instanceof RangeError) this.world.fail(cause);
      if (cause instanceof StorageError && cause.kind === 'corrupt') this.excuseDamage(cause);
      explained ||=
        cause instanceof StorageError ||
        cause instanceof StaleCall ||
        (cause instanceof CqlError && cause.code === 'unavailable');
    }
    if (!explained && !/claimed again without a release/.test(String(error))) this.world.fail(error);
  };

  /** With no grace, collection can take an object from under a slow reader, which must then fail. */
  private excuseDamage(error: StorageError): void {
    const key = /^Stored object (\S+) is damaged: it is missing/.exec(error.message)?.[1];
    if (key !== undefined && this.bucket.deleted.has(key)) this.world.count('collection: overtook a reader');
    else this.world.fail(error);
  }

  private async doChore(node: Node): Promise<void> {
    const { random } = this.world;
    const { compute } = node;
    const keyspace = random.pick([...this.catalog.keyspaces.values()]);
    const chore = random.pick(['collect', 'collect', 'collect', 'collect', 'flush', 'flush', 'compact', 'tier']);
    this.world.trace?.(`${node.name} begins to ${chore}`);
    if (chore === 'collect') return node.collect(this.retentionMs);
    if (chore === 'flush') await compute.flush(keyspace);
    else if (chore === 'compact') await compute.compact(keyspace);
    else await compute.tierChanged(this.catalog.setTier(keyspace, random.pick(['standard', 'cold'])));
    this.world.count(`engine: ${chore} on request`);
  }
}
