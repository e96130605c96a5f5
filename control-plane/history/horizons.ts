import { eq } from 'drizzle-orm';
import type { Commit } from '../catalog/rows.ts';
import type { IndexDatabase } from '../index/database.ts';
import { branches, shards } from '../index/tables.ts';
import { horizonsAsOfMs, type KeyspaceRoot, keyspaceRoots } from './retention.ts';

/** The catalog's side of garbage collection: how far back each keyspace is kept. */
export class Horizons {
  constructor(
    private readonly index: IndexDatabase,
    private readonly commit: Commit,
    /** Whether this process is at work on a branch. */
    private readonly isFilling: (branchId: string) => boolean,
  ) {}

  /** As of the last entry. */
  roots(): KeyspaceRoot[] {
    return keyspaceRoots(this.index);
  }

  /**
   * Moves each horizon to its keyspace's retention before `asOfMs`, but never back, and not while a branch reads from
   * that keyspace. Branches that a crash or a failure left unfinished are given up.
   */
  async advance(asOfMs: number): Promise<KeyspaceRoot[]> {
    const { index } = this;
    await this.commit(() => {
      const filling = index.select().from(branches).where(eq(branches.state, 'filling')).all();
      return {
        horizons: [{ id: 0, asOfMs: Math.max(asOfMs, horizonsAsOfMs(index)) }],
        branches: filling.filter(({ id }) => !this.isFilling(id)).map((row) => ({ ...row, state: 'abandoned' })),
      };
    });
    return this.roots();
  }

  /** Takes shards out of the roots for good. Their horizon must be null, and none of their objects left in the store. */
  forget(shardIds: readonly string[]): Promise<void> {
    return this.commit((collectedAtMs) => {
      const rows = shardIds.flatMap((id) => this.index.select().from(shards).where(eq(shards.id, id)).all());
      return rows.length === 0 ? null : { shards: rows.map((row) => ({ ...row, collectedAtMs })) };
    });
  }
}
