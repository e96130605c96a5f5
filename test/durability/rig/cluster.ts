import { slotKey } from '../../../storage/log/bucket-log-store.ts';
import type { LogSettings } from '../../../storage/log/log-store.ts';
import { MemoryStore } from '../../../storage/store/memory-store.ts';
import { memoryStorage } from '../../../storage/store/open-store.ts';
import { ListNode } from './list-shard.ts';
import { type HeldRequest, ScriptedStore } from './scripted-store.ts';
import { VirtualRuntime } from './virtual-runtime.ts';

export const LEASE_MS = 2000;

export class ScriptedNode extends ListNode {
  constructor(
    readonly link: ScriptedStore,
    runtime: VirtualRuntime,
    settings: LogSettings,
  ) {
    super(memoryStorage(runtime, link, settings), runtime);
  }

  holdSlot(slot: number): HeldRequest {
    return this.link.hold(`create ${slotKey(this.log.id, slot)}`);
  }
}

/** Nodes that share one bucket and one virtual clock. */
export class Cluster {
  readonly bucket = new MemoryStore();
  readonly runtime: VirtualRuntime;

  constructor(seed = 1) {
    this.runtime = new VirtualRuntime(seed);
  }

  node(settings: Partial<LogSettings> = {}, latency?: () => Promise<void>): ScriptedNode {
    const link = new ScriptedStore(this.bucket, latency);
    return new ScriptedNode(link, this.runtime, { leaseMs: LEASE_MS, slotsInFlight: 4, intervalMs: 0, ...settings });
  }

  /** What a new node finds when it takes the shard over. */
  async recovered(shardId?: string): Promise<string[]> {
    return (await this.runtime.finish(this.node().claim(shardId))).stored();
  }

  /** Replaces an object with a changed copy, as no store should. */
  async damage(key: string, change: (bytes: Buffer) => unknown): Promise<void> {
    const bytes = Buffer.from((await this.bucket.get(key)) ?? []);
    change(bytes);
    await this.bucket.delete(key);
    await this.bucket.create(key, bytes);
  }
}
