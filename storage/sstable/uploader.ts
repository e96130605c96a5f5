import { Output } from '../rows/output.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { SSTableReference } from './reference.ts';
import type { SSTableBuilder } from './sstable-builder.ts';
import { deleteUnpublished } from './unpublished.ts';

/** Small SSTables share an object up to about this size, so a flush of many tables is one request. */
const PACKED_OBJECT_BYTES = 4 * 1024 * 1024;

/** Stores the SSTables of one flush or compaction while the next is being written. */
export class Uploader {
  /** Every key that it has used. */
  readonly keys: string[] = [];
  private readonly references: SSTableReference[] = [];
  private packed: Output[] = [];
  /** Large buffers are reused: each new one costs its page faults, and brings a full garbage collection nearer. */
  private readonly spare: Output[] = [];
  private packedBytes = 0;
  private queue: Promise<void> = Promise.resolve();
  private queued = 0;
  private isAbandoned = false;

  /** `check` throws to abandon the work. */
  constructor(
    private readonly objects: ObjectStore,
    private readonly runtime: Runtime,
    private readonly newKey: () => string,
    private readonly check: () => void,
  ) {}

  /** An empty buffer for the next SSTable. */
  buffer(expectedBytes: number): Output {
    return this.spare.pop() ?? new Output(expectedBytes);
  }

  add(tableId: number, builder: SSTableBuilder): void {
    this.queued++;
    this.queue = this.queue.then(async () => {
      this.check();
      const description = await builder.finish(Math.floor(this.runtime.wallMs() / 1000));
      if (this.isAbandoned) return;
      if (this.packed.length === 0) this.keys.push(this.newKey());
      const run = this.keys[0].slice(this.keys[0].lastIndexOf('/') + 1);
      this.references.push({
        key: this.keys[this.keys.length - 1],
        offset: this.packedBytes,
        tableId,
        run,
        ...description,
      });
      this.packed.push(builder.out);
      this.packedBytes += builder.out.length;
      if (this.packedBytes >= PACKED_OBJECT_BYTES) await this.upload();
      this.queued--;
    });
    // A failure reaches the caller through `backlog` or `finish`.
    this.queue.catch(() => undefined);
  }

  /** Something to wait for, once more than one SSTable is waiting. */
  backlog(): Promise<void> | null {
    this.check();
    return this.queued > 1 ? this.queue : null;
  }

  async finish(): Promise<readonly SSTableReference[]> {
    await this.queue;
    if (this.packed.length > 0) await this.upload();
    return this.references;
  }

  /** For work that failed before its commit. No key is taken from now on, and what was stored is deleted. */
  abandon(): void {
    this.isAbandoned = true;
    const remove = (): void => deleteUnpublished(this.objects, this.keys);
    this.queue.then(remove, remove);
  }

  private async upload(): Promise<void> {
    const key = this.keys[this.keys.length - 1];
    const [first, ...others] = this.packed;
    for (const other of others) first.raw(other.peek());
    this.packed = [];
    this.packedBytes = 0;
    if ((await this.objects.create(key, first.peek())) !== 'mine')
      throw new Error(`The new SSTable key ${key} is taken`);
    first.length = 0;
    this.spare.push(first);
  }
}
