import type { SSTableReference } from '../sstable/reference.ts';
import { Run } from '../sstable/run.ts';
import { SSTable } from '../sstable/sstable.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { Resources } from './resources.ts';

export function runName({ tableId, run }: SSTableReference): string {
  return `${tableId}/${run}`;
}

function placeOf({ key, offset }: SSTableReference): string {
  return `${offset}/${key}`;
}

/** The runs that a shard's manifest lists, open for reading. */
export class RunSet {
  /** Newest first. */
  byTable = new Map<number, Run[]>();
  private byName = new Map<string, Run>();
  private sstables = new Map<string, SSTable>();

  constructor(
    private readonly objects: Pick<ObjectStore, 'getRange' | 'distrust'>,
    private readonly resources: Resources,
  ) {}

  of(tableId: number): readonly Run[] {
    return this.byTable.get(tableId) ?? [];
  }

  /** Follows a new manifest. An SSTable that stays keeps what is cached of it. */
  update(references: readonly SSTableReference[]): void {
    const { byName, sstables: retired } = this;
    const { cache, readAhead } = this.resources;
    const groups = new Map<string, SSTable[]>();
    this.sstables = new Map();
    for (const reference of references) {
      const [place, name] = [placeOf(reference), runName(reference)];
      const sstable = retired.get(place) ?? new SSTable(reference, this.objects, cache);
      retired.delete(place);
      this.sstables.set(place, sstable);
      if (groups.get(name)?.push(sstable) === undefined) groups.set(name, [sstable]);
    }
    cache.forget(new Set(retired.values()));

    this.byName = new Map();
    this.byTable = new Map();
    for (const [name, group] of groups) {
      const known = byName.get(name);
      const isSame = known?.sstables.length === group.length && group.every((each, at) => each === known.sstables[at]);
      const run = isSame ? known : new Run(group, readAhead);
      const { tableId } = group[0].reference;
      this.byName.set(name, run);
      this.byTable.set(tableId, [run, ...this.of(tableId)]);
    }
  }

  /** Frees what is cached. The runs stay readable. */
  evict(): void {
    this.resources.cache.forget(new Set(this.sstables.values()));
  }
}
