import { corrupt, newerFormat } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { Block } from './block.ts';
import type { Cache, Cached } from './cache.ts';
import { readFrame } from './frame.ts';
import { type Extent, SSTABLE_VERSION, type SSTableReference } from './reference.ts';
import { SSTableIndex } from './sstable-index.ts';

/** An SSTable in the store, with whatever of it is cached. */
export class SSTable {
  index: SSTableIndex | undefined = undefined;
  /** One slot a block, once the index has been read. */
  blocks: (Block | undefined)[] = [];
  /** For each block, the number of the cache's miss that last asked for it. */
  private misses = new Float64Array(0);
  private readonly attachments = new Map<string, Cached>();
  /** By where they start. Readers that miss the same thing share one request. */
  private readonly loads = new Map<number, Promise<unknown>>();

  constructor(
    readonly reference: SSTableReference,
    private readonly objects: Pick<ObjectStore, 'getRange' | 'distrust'>,
    private readonly cache: Cache,
  ) {
    if (reference.version > SSTABLE_VERSION) throw newerFormat(reference.key, reference.version, SSTABLE_VERSION);
  }

  loadIndex(): SSTableIndex | Promise<SSTableIndex> {
    return this.load(this.reference.index, (frame) => {
      const index = new SSTableIndex(this.unframe(frame, 'its index'));
      if (index.version !== this.reference.version) throw corrupt(this.reference.key, 'its version is not as listed');
      if (this.blocks.length === 0) {
        this.blocks = Array.from({ length: index.blockCount });
        this.misses = new Float64Array(index.blockCount);
      }
      this.index = index;
      this.cache.add(this, index, () => {
        this.index = undefined;
      });
      return index;
    });
  }

  loadBlock(index: SSTableIndex, number: number, fillsCache: boolean): Block | Promise<Block> {
    return this.load([index.offset(number), index.offset(number + 1)], (frame) =>
      this.decodeBlock(frame, number, fillsCache),
    );
  }

  decodeBlock(frame: Uint8Array, number: number, fillsCache: boolean): Block {
    const { cache, blocks } = this;
    const block = new Block(this.unframe(frame, `block ${number}`));
    if (!fillsCache || blocks[number] !== undefined) return block;
    const previousMiss = this.misses[number];
    this.misses[number] = cache.countMiss();
    if (!cache.wants(block, previousMiss)) return block;
    blocks[number] = block;
    cache.add(this, block, clearing(blocks, number));
    return block;
  }

  /** `parse` is the same for every call with one name. */
  attachment<Parsed extends Cached>(name: string, parse: (bytes: Uint8Array) => Parsed): Parsed | Promise<Parsed> {
    const cached = this.attachments.get(name) as Parsed | undefined;
    if (cached !== undefined) cached.used = true;
    return (
      cached ??
      this.load(this.reference.attachments[name], (frame) => {
        const parsed = parse(this.unframe(frame, `its attachment ${name}`));
        this.attachments.set(name, parsed);
        this.cache.add(this, parsed, () => this.attachments.delete(name));
        return parsed;
      })
    );
  }

  read([start, end]: Extent): Uint8Array | Promise<Uint8Array> {
    return this.objects.getRange(this.reference.key, this.reference.offset + start, end - start);
  }

  private load<Part>(extent: Extent, decode: (frame: Uint8Array) => Part): Part | Promise<Part> {
    const shared = this.loads.get(extent[0]) as Promise<Part> | undefined;
    if (shared !== undefined) return shared;
    const frame = this.read(extent);
    if (!(frame instanceof Promise)) return decode(frame);
    const loading = frame.then(decode).finally(() => this.loads.delete(extent[0]));
    this.loads.set(extent[0], loading);
    return loading;
  }

  private unframe(frame: Uint8Array, part: string): Uint8Array {
    const payload = readFrame(frame);
    if (payload !== null) return payload;
    this.objects.distrust?.(this.reference.key);
    throw corrupt(this.reference.key, `${part} fails its checksum`);
  }
}

/** Made apart from `decodeBlock`, so that it does not keep the frame alive. */
function clearing(blocks: (Block | undefined)[], number: number): () => void {
  return () => {
    blocks[number] = undefined;
  };
}
