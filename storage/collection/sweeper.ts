import type { ObjectStore } from '../store/object-store.ts';

export const DELETES_IN_FLIGHT = 16;

/** Deletes objects a few at a time, in the order given, and counts them. */
export class Sweeper {
  deletedObjects = 0;

  constructor(
    private readonly objects: ObjectStore,
    private readonly isStopped: () => boolean,
  ) {}

  async delete(keys: Iterable<string>): Promise<void> {
    let group: string[] = [];
    for (const key of keys) {
      if (group.push(key) < DELETES_IN_FLIGHT) continue;
      await this.deleteTogether(group);
      group = [];
    }
    await this.deleteTogether(group);
  }

  private async deleteTogether(keys: readonly string[]): Promise<void> {
    if (this.isStopped()) throw new Error('The collection was stopped');
    await Promise.all(keys.map((key) => this.objects.delete(key)));
    this.deletedObjects += keys.length;
  }
}
