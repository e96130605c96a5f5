import { andThen, type Eventually } from '../../cql/eventually.ts';
import type { Shard } from '../shard/shard.ts';

/** Holds back what a task gives until all that it wrote or saw is durable. An error too can tell what it saw. */
export function whenDurable<T>(shard: Shard, task: () => Eventually<T>): Eventually<T> {
  let result: Eventually<T>;
  try {
    result = task();
  } catch (error) {
    return fail(shard, error);
  }
  if (!(result instanceof Promise)) return succeed(shard, result);
  return result.then(
    (value) => succeed(shard, value),
    (error) => fail(shard, error),
  );
}

function succeed<T>(shard: Shard, value: T): Eventually<T> {
  // With nothing to give, the promise that the whole group commit shares will do.
  return value === undefined ? (shard.durable() as Eventually<T>) : andThen(shard.durable(), () => value);
}

async function fail(shard: Shard, error: unknown): Promise<never> {
  await shard.durable();
  throw error;
}
