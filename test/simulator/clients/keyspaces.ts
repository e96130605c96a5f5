import type { PlacedKeyspace } from '../../../compute/contract.ts';
import { FIRST_KEYSPACE } from '../database/catalog.ts';
import type { Cluster } from '../database/cluster.ts';
import type { Node } from '../database/node.ts';
import type { Row } from '../database/session.ts';
import { type Contents, emptyTable, Model, TABLE_NAMES } from '../model/model.ts';
import { EPOCH_MS } from '../world/process.ts';
import { cellsOf, MARKS, type Operation, scanOf } from './operations.ts';
import { request } from './request.ts';

const MOST_BRANCHES = 3;
const BRANCH_RATE = 0.012;
/** Once the faults have ended. A node may learn only from a request that its log was sealed. */
const ATTEMPTS = 3;

/** The keyspaces that clients use, each with its model. It branches and drops them, and in the end audits them. */
export class Keyspaces {
  /** Sources come before their branches. */
  private readonly models = [new Model(FIRST_KEYSPACE)];
  private readonly adoptions: Promise<void>[] = [];
  private branchesLeft: number;

  constructor(private readonly cluster: Cluster) {
    const { random, hasTrueClocks } = cluster.world;
    this.branchesLeft = random.chance(hasTrueClocks ? 0.5 : 0.08) ? MOST_BRANCHES : 0;
  }

  live(): Model[] {
    return this.models.filter(({ keyspaceId }) => this.cluster.catalog.keyspaces.has(keyspaceId));
  }

  /** Comes between the clients' operations. */
  disturb(): void {
    const { world } = this.cluster;
    if (this.branchesLeft === 0 || !world.random.chance(BRANCH_RATE)) return;
    const id = `branch${MOST_BRANCHES - --this.branchesLeft}`;
    this.branch(world.random.pick(this.live()), id).catch(this.cluster.excuse);
  }

  async audit(): Promise<void> {
    await Promise.all(this.adoptions);
    for (const model of this.models) {
      const { keyspaces, isExclusive } = this.cluster.catalog;
      if (!keyspaces.has(model.keyspaceId)) {
        model.check();
        continue;
      }
      // With one node at a time, batches are whole at the first read. With rivals, once every shard has been woken.
      const first = isExclusive ? await this.read(model, MARKS) : undefined;
      await this.readAll(model);
      model.check();
      model.checkMarks(first ?? (await this.read(model, MARKS)));
    }
  }

  private async branch(source: Model, id: string): Promise<void> {
    const { world, catalog } = this.cluster;
    const { random, scheduler } = world;
    const start = world.moment();
    // A time names a state only as exactly as the clocks agree.
    const atMs = world.hasTrueClocks && random.chance(0.7) ? Math.floor(EPOCH_MS + scheduler.nowMs) : null;
    await scheduler.sleep(1);
    const thatTime = world.moment();
    if (atMs !== null) await scheduler.sleep(world.longMs() / 4);

    const node = this.cluster.newest();
    const from = catalog.keyspaces.get(source.keyspaceId);
    if (from === undefined) return;
    const branch = { ...from, id, shards: from.shards.map((place, at) => ({ ...place, id: `${id}.${at}` })) };
    world.trace?.(`${node.name} begins ${id} from ${from.id} at ${atMs}`);
    if (!(await node.commit(`begin ${id}`, () => catalog.beginBranch(node.process, from.id, branch, atMs)))) return;
    try {
      await node.compute.fillBranch({ source: from, branch, atMs });
      const end = atMs === null ? world.moment() : thatTime;
      if (!(await node.commit(`finish ${id}`, () => catalog.finishBranch(branch)))) return;
      world.count(atMs === null ? 'branches: of now' : 'branches: of a past time');
      this.adoptions.push(this.adopt(id, source, start, end).catch((error) => world.fail(error)));
    } finally {
      catalog.abandonBranch(branch);
    }
  }

  /** Reads what a new branch holds, before any client may write to it. */
  private async adopt(id: string, source: Model, start: number, end: number): Promise<void> {
    const unchecked = new Model(id);
    const contents = await this.readAll(unchecked);
    this.models.push(new Model(id, { source, start, end, contents, marks: await this.read(unchecked, MARKS) }));
    const { world, catalog } = this.cluster;
    const dropped = catalog.keyspaces.get(source.keyspaceId);
    if (dropped !== undefined && world.random.chance(0.4)) this.drop(this.cluster.newest(), dropped);
  }

  private drop(node: Node, keyspace: PlacedKeyspace): void {
    const { world, catalog, excuse } = this.cluster;
    if (!catalog.drop(keyspace)) return;
    world.count('branches: source dropped');
    world.trace?.(`${node.name} drops ${keyspace.id}`);
    node.process.soon(() => node.compute.keyspaceDropped(keyspace).catch(excuse));
  }

  private async readAll(model: Model): Promise<Contents> {
    const contents: Partial<Contents> = {};
    for (const table of TABLE_NAMES) {
      const rows = await this.read(model, scanOf(table));
      contents[table] = emptyTable(table).map((_, k) => cellsOf(table, k, rows));
    }
    return contents as Contents;
  }

  private async read(model: Model, operation: Operation): Promise<readonly Row[]> {
    const { cluster } = this;
    const { world } = cluster;
    for (let attempts = 0; attempts < ATTEMPTS; ) {
      if (world.isCalm) attempts++;
      const outcome = await request(cluster, cluster.newest(), model, operation);
      if (typeof outcome !== 'string') return outcome;
      await world.scheduler.sleep(world.isCalm ? world.longestFaultMs : world.longMs());
    }
    throw new Error(`Service did not resume after the faults had ended: ${model.keyspaceId}: ${operation.cql}`);
  }
}
