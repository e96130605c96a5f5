import type { BlockCache } from '../sstable/block-cache.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { Run } from '../sstable/run.ts';
import { SSTable } from '../sstable/sstable.ts';
import type { ObjectStore } from '../store/object-store.ts';

export function runName({ tableId, run }: SSTableReference): string {
  return `${tableId}/${run}`;
}

/** The runs that a shard's manifest lists, open for reading. */
export class RunSet {
  private byName = new Map<string, Run>();
  /** Newest first. */
  byTable = new Map<number, Run[]>();

  constructor(
    private readonly objects: ObjectStore,
    private readonly cache: BlockCache,
  ) {}

  of(tableId: number): readonly Run[] {
    return this.byTable.get(tableId) ?? [];
  }

  /** Follows a new manifest. A run that stays keeps its index and cached blocks. */
  update(references: readonly SSTableReference[]): void {
    const groups = new Map<string, SSTableReference[]>();
    for (const reference of references) {
      const name = runName(reference);
      if (groups.get(name)?.push(reference) === undefined) groups.set(name, [reference]);
    }
    const before = this.byName;
    this.byName = new Map();
    this.byTable = new Map();
    for (const [name, group] of groups) {
      const run = before.get(name) ?? new Run(group.map((each) => new SSTable(each, this.objects, this.cache)));
      before.delete(name);
      this.byName.set(name, run);
      this.byTable.set(group[0].tableId, [run, ...this.of(group[0].tableId)]);
    }
    this.evict(before.values());
  }

  /** Frees the cached blocks of some runs, or of all. They stay readable. */
  evict(runs: Iterable<Run> = this.byName.values()): void {
    this.cache.forget(new Set([...runs].flatMap((run) => run.sstables.map(({ blocks }) => blocks))));
  }
}
