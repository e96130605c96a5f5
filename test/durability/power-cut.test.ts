import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Journal } from '../../storage/journal/journal.ts';
import { folderStorage } from '../../storage/store/open-store.ts';
import { ListNode, type ListShard } from './rig/list-shard.ts';
import { LossyDisk, Mount } from './rig/lossy-disk.ts';
import { VirtualRuntime } from './rig/virtual-runtime.ts';

const SEEDS = 60;
const LIVES = 12;
const SHARDS = ['one', 'two'];

/** What clients know about one list: it starts with `certain`, which may be followed by a prefix of `doubtful`. */
class Witness {
  private certain: string[] = [];
  private doubtful: string[] = [];

  /** What was read is as certain as what was acknowledged. */
  saw(items: readonly string[]): void {
    const possible = [...this.certain, ...this.doubtful].slice(0, Math.max(items.length, this.certain.length));
    expect(items).toEqual(possible);
    this.certain = [...items];
    this.doubtful = [];
  }

  async sent(item: string, acknowledgement: Promise<void>): Promise<void> {
    this.doubtful.push(item);
    await acknowledgement;
    this.certain.push(...this.doubtful.splice(0, this.doubtful.indexOf(item) + 1));
  }
}

/** Processes live and die on one disk, some by a kill and some by a power cut, while witnesses check each. */
class History {
  private readonly runtime: VirtualRuntime;
  private readonly journal = new Witness();
  private readonly shards = SHARDS.map(() => new Witness());
  private items = 0;

  constructor(
    private readonly disk: LossyDisk,
    seed: number,
  ) {
    this.runtime = new VirtualRuntime(seed);
  }

  async play(): Promise<void> {
    const { runtime, disk } = this;
    for (let life = 0; life <= LIVES; life++) {
      const mount = new Mount(disk, runtime);
      if (life < LIVES) mount.syncsToLive = 1 + runtime.below(runtime.below(3) === 0 ? 20 : 90);
      await runtime.finish(this.live(mount)).catch((error) => {
        if (mount.alive || error.name === 'AssertionError' || error.kind === 'corrupt') throw error;
      });
      mount.alive = false;
      await runtime.settle();
      const ending = runtime.below(4);
      if (ending === 0) disk.cutPower(() => false);
      if (ending === 1) disk.cutPower(() => runtime.below(4) > 0);
    }
  }

  private async live(mount: Mount): Promise<void> {
    const { runtime } = this;
    const storage = folderStorage('/data/store', runtime, mount);
    const entries: string[] = [];
    const journal = await Journal.open<string, string[]>(storage.objects, runtime, 'catalog', {
      apply: (entry) => entries.push(entry),
      snapshot: () => entries,
      restore: (snapshot) => entries.push(...snapshot),
    });
    this.journal.saw(entries);

    const node = new ListNode(storage, runtime);
    const shards: ListShard[] = [];
    for (const [index, shardId] of SHARDS.entries()) {
      shards.push(await node.claim(shardId));
      this.shards[index].saw(await shards[index].stored());
    }

    const write = (): Promise<void> => {
      const index = runtime.below(SHARDS.length);
      const item = this.nextItem();
      return this.shards[index].sent(item, shards[index].add(item));
    };
    const flush = (): Promise<void> => shards[runtime.below(SHARDS.length)].flush();
    const burst = (): Promise<unknown> => Promise.all(Array.from({ length: 8 }, write));
    const record = (): Promise<void> => {
      const entry = this.nextItem();
      return this.journal.sent(
        entry,
        journal.append(() => entry),
      );
    };
    const steps = [write, write, write, burst, burst, record, record, () => Promise.all([burst(), flush(), burst()])];
    for (let left = runtime.below(30); left > 0; left--) await steps[runtime.below(steps.length)]();
  }

  /** Some span many sectors, so that slots tear and segments fill. */
  private nextItem(): string {
    return `item ${this.items++}`.padEnd(this.runtime.below(6) === 0 ? 6000 : 0, '.');
  }
}

/** Gives each place in the product that has asked for a sync, as `file:line`. */
async function playAll(skippedSite?: string): Promise<Set<string>> {
  const sites = new Set<string>();
  const isSkipped = (): boolean => {
    const site = /\/(storage\/[^:]+:\d+)/.exec(new Error().stack ?? '')?.[1] ?? 'outside the product';
    sites.add(site);
    return site === skippedSite;
  };
  for (let seed = 1; seed <= SEEDS; seed++) await new History(new LossyDisk(isSkipped), seed).play();
  return sites;
}

/** The file of each call that asks the Disk for a sync. */
function syncCallsInSource(): string[] {
  const root = new URL('../../', import.meta.url);
  return readdirSync(new URL('storage', root), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('system-disk.ts'))
    .map((name) => `storage/${name}`)
    .flatMap((file) => {
      const calls = readFileSync(new URL(file, root), 'utf8').match(/\.sync(Now|Directory)?\(/g) ?? [];
      return calls.map(() => file);
    });
}

describe('the folder store on a disk that loses what was not synced', () => {
  test('keeps all that was acknowledged or read, and fails to if any one sync is taken out', async () => {
    const sites = [...(await playAll())];
    expect(sites.map((site) => site.split(':')[0]).sort()).toEqual(syncCallsInSource().sort());
    for (const site of sites) {
      await expect(playAll(site), `without the sync at ${site}`).rejects.toThrow(
        /to deeply equal|is damaged|is missing|JSON/,
      );
    }
  });
});
