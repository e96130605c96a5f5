import type { NodeCatalog } from '../../../compute/contract.ts';
import { ComputeNode } from '../../../compute/node/compute-node.ts';
import { Collector } from '../../../storage/collection/collector.ts';
import type { Tuning } from '../../../storage/engine/resources.ts';
import { pause } from '../../../storage/runtime/runtime.ts';
import { memoryStorage, type Storage } from '../../../storage/store/open-store.ts';
import type { Bucket } from '../world/bucket.ts';
import { Link } from '../world/link.ts';
import { Process } from '../world/process.ts';
import type { World } from '../world/world.ts';
import { type Catalog, superseded } from './catalog.ts';

export interface Site {
  readonly world: World;
  readonly bucket: Bucket;
  readonly catalog: Catalog;
  readonly tuning: Tuning;
  /** Fails the simulation unless a fault explains the error. */
  excuse(error: unknown): void;
  onExit(node: Node): void;
}

/** The real compute node and collector, in a simulated process. */
export class Node {
  readonly process: Process;
  readonly compute: ComputeNode;
  /** What to do for each request under way if the process exits. */
  readonly requests = new Set<() => void>();
  private readonly link: Link;
  private readonly storage: Storage;
  private readonly collector: Collector;
  private readonly joined: Promise<void>;
  private isCollecting = false;

  constructor(
    private readonly site: Site,
    readonly name: string,
  ) {
    const { world, bucket, tuning } = site;
    const { random } = world;
    this.process = new Process(world, name, () => {
      for (const abandon of this.requests) abandon();
      site.onExit(this);
    });
    this.link = new Link(world, this.process, bucket);
    this.storage = memoryStorage(this.process, this.link, {
      leaseMs: Math.ceil(world.leaseMs * random.pick([0.5, 1, 1, 2])),
      slotsInFlight: random.pick([1, 2, 4, 8]),
      intervalMs: random.pick([0, world.latencyMs / 2]),
    });
    this.collector = new Collector(this.link, this.process);
    this.compute = new ComputeNode({
      id: name,
      storage: this.storage,
      runtime: this.process,
      catalog: this.catalogView(),
      tuning,
      onError: site.excuse,
    });
    this.joined = pause(this.process)
      .then(() => this.join())
      .catch((error) => {
        site.excuse(error);
        this.process.exit();
      });
  }

  /** One pass, which keeps no history beyond `retentionMs` and gives running scans no time. */
  async collect(retentionMs: number): Promise<void> {
    if (this.isCollecting) return;
    const { catalog, world } = this.site;
    const horizonMs = this.process.wallMs() - retentionMs;
    this.isCollecting = true;
    try {
      const { deletedObjects } = await this.collector.collect({
        logs: () => catalog.logRoots(),
        advance: () => this.commit('horizon', () => catalog.advance(this.process, horizonMs)),
      });
      world.count('collection: passes');
      world.count('collection: objects deleted', deletedObjects);
    } finally {
      this.isCollecting = false;
    }
  }

  /** Changes the catalog. As in a journal, an entry that lands twice counts once. */
  commit<Result>(entry: string, change: () => Result): Promise<Result> {
    let applied: { result: Result } | undefined;
    return this.link.send('catalog', entry, true, () => {
      applied ??= { result: change() };
      return applied.result;
    });
  }

  shutDown(): void {
    this.compute
      .close()
      .catch(this.site.excuse)
      .finally(() => this.process.exit());
  }

  private async join(): Promise<void> {
    const { catalog } = this.site;
    const logs = await this.commit('node', () => catalog.join(this.process));
    if (logs.length === 0) return;
    await Promise.all(logs.map((id) => this.storage.sealer.seal(id)));
    await this.commit('seals', () => catalog.noteSealed(logs));
  }

  private catalogView(): NodeCatalog {
    const { catalog, world } = this.site;
    const { link, process } = this;
    return {
      keyspaceById: (id) => catalog.keyspaceById(process, id),
      keyspacesOf: () => [...catalog.keyspaces.values()],
      confirmNode: async () => {
        await this.joined;
        if (!(await link.send('catalog', 'superseded', false, () => catalog.isSuperseded(process)))) return;
        process.after(world.longMs(), () => this.shutDown());
        throw superseded();
      },
      registerLog: async (id) => {
        if (!(await this.commit(`log ${id}`, () => catalog.registerLog(process, id)))) throw superseded();
      },
      countUsage: () => undefined,
      reportStoredBytes: () => world.count('engine: claims, flushes and compactions'),
    };
  }
}
