import { eq, min, ne } from 'drizzle-orm';
import type { KeyspaceRow } from '../catalog/keyspace-rows.ts';
import type { IndexDatabase } from '../index/database.ts';
import { branches, horizons, keyspaces, shards } from '../index/tables.ts';

/** What the store must keep of one keyspace, be it live, dropped, or a branch that is unfinished or was given up. */
export interface KeyspaceRoot {
  readonly tenant: string;
  readonly keyspaceId: string;
  /** Without those that were collected whole. */
  readonly shardIds: readonly string[];
  /** Every state from this time on is kept. It never goes back. Null if nothing is kept, which is for good. */
  readonly horizonMs: number | null;
  readonly retentionSeconds: number;
  readonly droppedAtMs: number | null;
}

export function keyspaceRowOf(index: IndexDatabase, id: string): KeyspaceRow {
  return index.select().from(keyspaces).where(eq(keyspaces.id, id)).all()[0];
}

/** The time from which the horizons were last counted back. */
export function horizonsAsOfMs(index: IndexDatabase): number {
  return index.select().from(horizons).get()?.asOfMs ?? 0;
}

/** The earliest time that a new branch may read. It is never before the keyspace's horizon. */
export function earliestMs(index: IndexDatabase, keyspace: KeyspaceRow, nowMs: number): number {
  return retainedFromMs(keyspace, Math.max(nowMs, horizonsAsOfMs(index)));
}

/** Unfinished branches may hold a keyspace's horizon further back than this. */
export function ownHorizonMs(keyspace: Retention, asOfMs: number): number {
  return Math.min(asOfMs, retainedFromMs(keyspace, asOfMs));
}

/** Everything that collection and backup start from, as the index has it now. */
export function keyspaceRoots(index: IndexDatabase): KeyspaceRoot[] {
  const asOfMs = horizonsAsOfMs(index);
  const shardIds = new Map<string, string[]>();
  for (const { id, keyspaceId, collectedAtMs } of index.select().from(shards).all()) {
    if (collectedAtMs === null && shardIds.get(keyspaceId)?.push(id) === undefined) shardIds.set(keyspaceId, [id]);
  }
  const holds = index
    .select({ sourceId: branches.sourceId, horizonMs: min(branches.heldHorizonMs) })
    .from(branches)
    .where(eq(branches.state, 'filling'))
    .groupBy(branches.sourceId);
  const held = new Map(holds.all().map(({ sourceId, horizonMs }) => [sourceId, horizonMs]));

  const { id, tenant, retentionSeconds, keptFromMs, droppedAtMs } = keyspaces;
  const made = index.select({ id, tenant, retentionSeconds, keptFromMs, droppedAtMs }).from(keyspaces).all();
  const unmade = index.select().from(branches).where(ne(branches.state, 'done')).all();
  return [
    ...made.map(({ id, keptFromMs, ...keyspace }) => {
      const ownMs = ownHorizonMs({ ...keyspace, keptFromMs }, asOfMs);
      const hasExpired = keyspace.droppedAtMs !== null && keyspace.droppedAtMs < ownMs;
      return { ...keyspace, keyspaceId: id, horizonMs: held.get(id) ?? (hasExpired ? null : ownMs) };
    }),
    ...unmade.map(({ id, tenant, heldHorizonMs, state }) => {
      const horizonMs = state === 'filling' ? heldHorizonMs : null;
      return { tenant, keyspaceId: id, horizonMs, retentionSeconds: 0, droppedAtMs: null };
    }),
  ].map((root) => ({ ...root, shardIds: shardIds.get(root.keyspaceId) ?? [] }));
}

type Retention = Pick<KeyspaceRow, 'keptFromMs' | 'retentionSeconds'>;

function retainedFromMs({ keptFromMs, retentionSeconds }: Retention, nowMs: number): number {
  return Math.max(keptFromMs, nowMs - retentionSeconds * 1000);
}
