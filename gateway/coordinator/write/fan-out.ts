import type { Compute, WriteCall } from '../../../compute/contract.ts';
import { CqlError } from '../../../cql/errors.ts';
import type { Eventually } from '../../../cql/eventually.ts';
import type { BoundWrite } from '../../../cql/write/plan.ts';
import type { QueryOptions, Route } from '../contract.ts';
import { callsOf } from './calls.ts';

/** Takes writes that have no conditions to their shards. It is done when all are durable. */
export function fanOut(
  route: Route,
  writes: readonly BoundWrite[],
  logged: boolean,
  options: QueryOptions,
): Eventually<void> {
  const calls = callsOf(route, writes, options);
  if (calls.length === 1) return route.compute.write(calls[0], null);
  // If one shard refuses its part, no other may have written.
  const atomic = logged || writes.some(({ plan }) => plan.refusable);
  return atomic ? writeAtomically(route.compute, calls) : writeSeparately(route.compute, calls);
}

/** Every shard takes the same timestamp, which none has passed. Asking also makes each check the call's schema. */
async function agreeOnTimestamp(compute: Compute, calls: readonly WriteCall[]): Promise<number> {
  const clocks = await Promise.all(calls.map(async ({ keyspace, place }) => compute.readClock(keyspace, place)));
  return clocks.reduce((latest, clock) => Math.max(latest, clock));
}

async function writeAtomically(compute: Compute, calls: readonly WriteCall[]): Promise<void> {
  const timestamp = await agreeOnTimestamp(compute, calls);
  const parts = await Promise.all(calls.map(async (call) => compute.resolve(call, timestamp)));
  await compute.commitBatch(calls[0].keyspace, calls[0].place, parts.flat());
}

async function writeSeparately(compute: Compute, calls: readonly WriteCall[]): Promise<void> {
  const timestamp = await agreeOnTimestamp(compute, calls);
  try {
    await Promise.all(calls.map(async (call) => compute.write(call, timestamp)));
  } catch (cause) {
    // Whatever one shard says, another may have written, so the error must not invite a retry.
    const message = 'A shard did not confirm its part of the write; others may have. Read before you send it again.';
    throw new CqlError('write_timeout', message, { cause });
  }
}
