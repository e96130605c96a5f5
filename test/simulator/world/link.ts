import { crc32 } from '@node-rs/crc32';
import { StorageError } from '../../../storage/store/errors.ts';
import { type Creation, type ListedObject, type ObjectStore, wholeRange } from '../../../storage/store/object-store.ts';
import type { Bucket } from './bucket.ts';
import type { Process } from './process.ts';
import type { World } from './world.ts';

/** One process's way to the bucket. It does all that the store's contract allows. */
export class Link implements ObjectStore {
  private awayUntilMs = 0;

  constructor(
    private readonly world: World,
    private readonly process: Process,
    private readonly bucket: Bucket,
  ) {}

  create(key: string, bytes: Uint8Array): Promise<Creation> {
    // It may land after the caller has put its bytes to another use.
    const offered = Buffer.from(bytes);
    return this.send('create', key, true, () => {
      this.world.trace?.(`${this.process.name} offers ${offered.length} bytes, checksum ${crc32(offered)}`);
      return this.bucket.create(key, offered);
    });
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return this.send('get', key, false, () => this.bucket.get(key));
  }

  async getRange(key: string, offset: number, length: number): Promise<Uint8Array> {
    return wholeRange(key, (await this.get(key))?.subarray(offset, offset + length), length);
  }

  list(prefix: string, limit?: number): Promise<ListedObject[]> {
    return this.send('list', prefix, false, () => this.bucket.list(prefix, limit));
  }

  delete(key: string): Promise<void> {
    return this.send('delete', key, true, () => this.bucket.delete(key));
  }

  close(): void {}

  /** Has `apply` done at the store, perhaps late, twice or not at all, and brings back what it gave. */
  send<Result>(verb: string, key: string, isChange: boolean, apply: () => Result): Promise<Result> {
    const { world, process } = this;
    const { scheduler } = world;
    const { name } = process;
    const land = (): Result => {
      const result = apply();
      world.trace?.(`${name} ${verb} ${key}: ${describe(result)}`);
      return result;
    };
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        world.trace?.(`${name} gives up on ${verb} ${key}`);
        reject(new StorageError(isChange ? 'outcome_unknown' : 'unavailable', `The store did not answer for ${key}`));
      };
      process.emit(() => {
        if (world.fires('store: away for a while', name)) this.awayUntilMs = scheduler.nowMs + world.longMs();
        if (scheduler.nowMs < this.awayUntilMs || world.fires('store: request fails', name)) {
          return process.deliver(4 * world.shortMs(), giveUp);
        }
        if (isChange && world.fires('store: given up, lands much later', name)) {
          scheduler.after(world.longMs(), land);
          return process.deliver(world.shortMs(), giveUp);
        }
        if (isChange && world.fires('store: resent, a copy lands much later', name)) {
          scheduler.after(world.longMs(), land);
        }
        scheduler.after(world.fires('store: request stalls', name) ? world.longMs() : world.shortMs(), () => {
          const result = land();
          const isLost = isChange && world.fires('store: applied, reply lost', name);
          const delayMs = world.fires('store: reply stalls', name) ? world.longMs() : world.shortMs();
          process.deliver(delayMs, isLost ? giveUp : () => resolve(result));
        });
      });
    });
  }
}

function describe(result: unknown): string {
  if (result instanceof Uint8Array) return `${result.length} bytes`;
  if (Array.isArray(result)) return `${result.length} found, first ${result[0]?.key}`;
  return typeof result === 'object' ? 'done' : String(result ?? 'nothing');
}
