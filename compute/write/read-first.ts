import type { Eventually } from '../../cql/eventually.ts';
import { Current, ReadBudget } from '../../cql/write/current.ts';
import type { Currents } from '../../cql/write/mutate.ts';
import type { BoundWrite } from '../../cql/write/plan.ts';
import type { Shard } from '../shard/shard.ts';

const NOTHING_READ: Currents = [];

/** Reads the latest state of the rows that the writes depend on, one after another. */
export function readFirst(shard: Shard, writes: readonly BoundWrite[], nowSeconds: number): Eventually<Currents> {
  if (!writes.some(reads)) return NOTHING_READ;
  const budget = new ReadBudget();
  const currents = writes.map((write) =>
    write.plan.reading ? new Current(write, write.plan.reading, budget) : undefined,
  );
  for (let index = 0; index < currents.length; index++) {
    const reading = currents[index]?.read(shard.latest, nowSeconds);
    if (reading instanceof Promise) return readRest(shard, currents, index + 1, nowSeconds, reading);
  }
  return currents;
}

function reads({ plan }: BoundWrite): boolean {
  return plan.reading !== null;
}

async function readRest(
  shard: Shard,
  currents: Currents,
  from: number,
  nowSeconds: number,
  pending: Promise<void>,
): Promise<Currents> {
  await pending;
  for (let index = from; index < currents.length; index++) await currents[index]?.read(shard.latest, nowSeconds);
  return currents;
}
