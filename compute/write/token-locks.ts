import type { Int64 } from '../../cql/bytes/int64.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { Shard } from '../shard/shard.ts';

/** For each token in use, by its low half: the end of the last task in its queue. */
type Queues = Map<number, Promise<void>>;

/**
 * Runs the tasks for a partition one at a time, in the order they came. A task that finishes without waiting cannot be
 * interleaved with, so it takes no lock. A task joins all its queues in one step, so there is no deadlock.
 */
export class TokenLocks {
  private readonly shards = new Map<Shard, Queues>();

  run<Item, T>(
    shard: Shard,
    items: readonly Item[],
    tokenOf: (item: Item) => Int64,
    task: () => Eventually<T>,
  ): Eventually<T> {
    const queues = this.shards.size === 0 ? undefined : this.shards.get(shard);
    const ahead = queues && items.flatMap((item) => queues.get(tokenOf(item).low) ?? []);
    const result = ahead?.length ? Promise.all(ahead).then(task) : task();
    if (result instanceof Promise) this.hold(shard, items.map(tokenOf), result);
    return result;
  }

  private hold(shard: Shard, tokens: readonly Int64[], task: Promise<unknown>): void {
    const queues: Queues = this.shards.get(shard) ?? new Map();
    const release = (): void => {
      for (const { low } of tokens) if (queues.get(low) === done) queues.delete(low);
      if (queues.size === 0 && this.shards.get(shard) === queues) this.shards.delete(shard);
    };
    const done = task.then(release, release);
    for (const { low } of tokens) queues.set(low, done);
    this.shards.set(shard, queues);
  }
}
