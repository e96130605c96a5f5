import type { Runtime } from '../runtime/runtime.ts';
import { StorageError } from './errors.ts';
import type { ObjectStore } from './object-store.ts';
import { uniqueId } from './unique-id.ts';

const PREFIX = 'check/';
const RIVALS = 4;

/**
 * Refuses a store that lacks what fencing relies on. Some accept `If-None-Match` and ignore it.
 * Faults that show only while a store is degraded pass unseen.
 */
export async function checkStore(objects: ObjectStore, runtime: Runtime): Promise<void> {
  const name = PREFIX + uniqueId(runtime);
  const [first, second] = [`${name}-a`, `${name}-b`];
  // A read comes first: its failure names a missing bucket or bad credentials most plainly.
  demand((await objects.get(second)) === undefined, 'it returns objects that were never written');

  const offers = Array.from({ length: RIVALS }, (_, rival) => Buffer.from(`rival ${rival} of ${name}`));
  const outcomes = await Promise.all(offers.map((offer) => objects.create(second, offer)));
  try {
    const winners = offers.filter((_, rival) => outcomes[rival] === 'mine');
    demand(winners.length === 1, `${winners.length} of ${RIVALS} writers created one key, so it ignores If-None-Match`);
    demand(
      winners[0].subarray(2, 9).equals(await objects.getRange(second, 2, 7)),
      'a ranged read gave the wrong bytes',
    );

    await objects.create(first, Buffer.alloc(0));
    const listed = (await objects.list(PREFIX)).map(({ key }) => key).filter((key) => key.startsWith(name));
    demand(listed.join() === [first, second].join(), 'it does not list new objects at once and in key order');
  } finally {
    await Promise.all([objects.delete(first), objects.delete(second)]);
  }
}

function demand(holds: boolean, fault: string): void {
  if (holds) return;
  throw new StorageError(
    'unusable_store',
    `This store cannot keep data safe: ${fault}. Use a local folder, S3, R2, or MinIO from 2024-05-07 on.`,
  );
}
