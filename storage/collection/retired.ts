import type { ObjectStore } from '../store/object-store.ts';

/** Stands for ever in the place of a sealed log whose slots are deleted. */
export function retiredKey(logId: string): string {
  return `retired/${logId}`;
}

/** A manifest that names a retired log is a claim that landed after the seal, so its shard has no records there. */
export async function isRetired(objects: ObjectStore, logId: string): Promise<boolean> {
  return (await objects.get(retiredKey(logId))) !== undefined;
}
