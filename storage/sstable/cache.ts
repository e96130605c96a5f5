/** A block, an index or an attachment. It lies in its SSTable's own fields, so a hit costs no lookup. */
export interface Cached {
  readonly sizeBytes: number;
  /** Read since the cache last looked. */
  used: boolean;
}

interface Item {
  readonly owner: object;
  readonly cached: Cached;
  readonly evict: () => void;
}

/** What the objects around an item's bytes take. */
const ITEM_OVERHEAD_BYTES = 512;

/** Bounds what a process keeps of its SSTables. Eviction gives each used item a second chance, so a hit moves nothing. */
export class Cache {
  sizeBytes = 0;
  private misses = 0;
  /** A queue: new items go on `arriving`, and eviction pops `leaving`. */
  private arriving: Item[] = [];
  private leaving: Item[] = [];

  constructor(private capacityBytes: number) {}

  resize(capacityBytes: number): void {
    this.capacityBytes = capacityBytes;
    while (this.sizeBytes > Math.max(capacityBytes, 0)) {
      if (this.leaving.length === 0) [this.leaving, this.arriving] = [this.arriving.reverse(), []];
      const oldest = this.leaving.pop() as Item;
      if (oldest.cached.used) this.arriving.push(oldest);
      else this.evict(oldest);
      oldest.cached.used = false;
    }
  }

  /** Numbers the misses, for `wants`. */
  countMiss(): number {
    return ++this.misses;
  }

  /**
   * A full cache takes a block only if it was missed not long ago too. So a scan pushes nothing out, and the blocks of
   * scattered reads die young, where the garbage collector frees them soon and cheaply.
   */
  wants(cached: Cached, previousMiss: number): boolean {
    if (this.sizeBytes + cached.sizeBytes + ITEM_OVERHEAD_BYTES <= this.capacityBytes) return true;
    return previousMiss > 0 && this.misses - previousMiss < (this.arriving.length + this.leaving.length) / 2;
  }

  add(owner: object, cached: Cached, evict: () => void): void {
    this.arriving.push({ owner, cached, evict });
    this.sizeBytes += cached.sizeBytes + ITEM_OVERHEAD_BYTES;
    this.resize(this.capacityBytes);
  }

  /** Evicts all that belongs to SSTables which are no longer read. */
  forget(owners: ReadonlySet<object>): void {
    if (owners.size === 0) return;
    const isKept = (item: Item): boolean => {
      if (owners.has(item.owner)) this.evict(item);
      return !owners.has(item.owner);
    };
    this.arriving = this.arriving.filter(isKept);
    this.leaving = this.leaving.filter(isKept);
  }

  private evict({ cached, evict }: Item): void {
    evict();
    this.sizeBytes -= cached.sizeBytes + ITEM_OVERHEAD_BYTES;
  }
}
