import { expect, vi } from 'vitest';
import { Horizons } from '../../control-plane/history/horizons.ts';
import { backUpStore, restoreStore, verifyStore } from '../../infra/process/store-operations.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { locateStore, memoryStorage, type Storage } from '../../storage/store/open-store.ts';
import { scratchFolder } from '../durability/rig/scratch-folder.ts';
import { startTestDatabase } from '../harness/database.ts';
import { JumpingRuntime } from '../harness/jumping-runtime.ts';
import { type StoreKind, testStoreUrl } from '../harness/stores.ts';
import { History } from '../history/fixture.ts';

const TUNING = { sstable: { blockBytes: 200, storedBytes: 1000, plainBytes: 2000 } };

type Connect = () => Promise<Storage>;

/** A store with its server and its backups, on a clock that jumps. The server can crash, and the store can be lost. */
export class World {
  history!: History;
  /** A way in that is not the server's. */
  storage!: Storage;
  runtime = new JumpingRuntime();
  private connect!: Connect;
  private backups!: Storage;
  private readonly closers: (() => Promise<void> | void)[] = [];

  private constructor(private readonly kind: StoreKind) {}

  static async start(kind: StoreKind): Promise<World> {
    const world = new World(kind);
    world.backups = await world.opened(await world.newPlace());
    await world.moveTo(await world.newPlace());
    await world.serve();
    return world;
  }

  /** The old server is left as it is, and none of its long timers fires again. */
  async crash(): Promise<void> {
    expect(this.history.database.errors).toEqual([]);
    const former = this.runtime;
    this.runtime = new JumpingRuntime();
    this.runtime.jump(former.wallMs() - this.runtime.wallMs() + 1);
    await this.serve();
  }

  /** Lets time pass, and waits for the pass of collection if one is due by then. */
  async pass(spanMs: number): Promise<void> {
    const passes = vi.spyOn(Horizons.prototype, 'forget');
    // Any change of the catalog plans a pass.
    await this.history.create('passing');
    await this.history.run('passing', 'DROP KEYSPACE passing');
    this.runtime.jump(spanMs);
    await vi.waitFor(() => expect(passes).toHaveResolved(), { timeout: 20_000, interval: 5 });
    passes.mockRestore();
  }

  async backUp(): Promise<void> {
    await backUpStore(this.storage, async () => this.backups.objects, this.runtime);
    expect((await verifyStore(this.backups, this.runtime)).damage).toEqual([]);
  }

  /** Goes on with a new store, made from the last backup. */
  async restore(): Promise<void> {
    await this.moveTo(await this.newPlace());
    await restoreStore(this.backups.objects, async () => this.storage, this.runtime);
    await this.crash();
    this.backups = await this.opened(await this.newPlace());
  }

  async expectWhole(): Promise<void> {
    expect((await verifyStore(this.storage, this.runtime)).damage).toEqual([]);
    expect(this.history.database.errors).toEqual([]);
  }

  async keysUnder(prefix: string): Promise<string[]> {
    return (await this.storage.objects.list(prefix)).filter(({ sizeBytes }) => sizeBytes > 0).map(({ key }) => key);
  }

  /** Servers that crashed may well fail to stop cleanly. */
  async close(): Promise<void> {
    await Promise.allSettled(this.closers.map((close) => close()));
  }

  private async serve(): Promise<void> {
    const { runtime } = this;
    const storage = await this.connect();
    const database = await startTestDatabase({ shards: 2, runtime, tuning: TUNING, store: () => storage });
    this.closers.push(database.close);
    this.history = new History(database, runtime);
  }

  private async moveTo(connect: Connect): Promise<void> {
    this.connect = connect;
    this.storage = await this.opened(connect);
  }

  private async opened(connect: Connect): Promise<Storage> {
    const storage = await connect();
    this.closers.push(() => storage.close());
    return storage;
  }

  private async newPlace(): Promise<Connect> {
    if (this.kind === 'memory') {
      const objects = new MemoryStore();
      return async () => memoryStorage(this.runtime, objects, { leaseMs: 20, slotsInFlight: 4, intervalMs: 0 });
    }
    const url = await testStoreUrl(this.kind, await scratchFolder());
    return () => locateStore(url, this.runtime);
  }
}
