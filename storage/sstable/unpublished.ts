import type { ObjectStore } from '../store/object-store.ts';

/**
 * Deletes what failed work has uploaded and no manifest can name. Collection takes it only after a later commit, which
 * a disk that it has filled would not allow. Nobody waits: if the store is away, it is left to collection after all.
 */
export function deleteUnpublished(objects: ObjectStore, keys: Iterable<string>): void {
  void Promise.allSettled([...keys].map((key) => objects.delete(key)));
}
