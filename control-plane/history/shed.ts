import { and, eq, isNotNull, lte, notInArray, sql } from 'drizzle-orm';
import type { IndexDatabase } from '../index/database.ts';
import { branches, keyspaces, pastSchemas, schemaObjects, shards } from '../index/tables.ts';
import { keyspaceRoots } from './retention.ts';

/** Deletes the rows that have passed retention, so that a snapshot of the catalog stays in proportion to its use. */
export function shedHistory(index: IndexDatabase): void {
  const id = sql.placeholder('keyspaceId');
  const shedPast = index
    .delete(pastSchemas)
    .where(and(eq(pastSchemas.keyspaceId, id), lte(pastSchemas.untilMs, sql.placeholder('horizonMs'))))
    .prepare();
  const shedObjects = index.delete(schemaObjects).where(eq(schemaObjects.keyspaceId, id)).prepare();
  const withShards = index.select({ id: shards.keyspaceId }).from(shards);

  index.transaction(() => {
    for (const { keyspaceId, horizonMs } of keyspaceRoots(index)) {
      shedPast.run({ keyspaceId, horizonMs: horizonMs ?? Number.MAX_SAFE_INTEGER });
      if (horizonMs === null) shedObjects.run({ keyspaceId });
    }
    index.delete(schemaObjects).where(sql`json_type(${schemaObjects.definition}) = 'null'`).run();
    index.delete(shards).where(isNotNull(shards.collectedAtMs)).run();
    index.delete(keyspaces).where(notInArray(keyspaces.id, withShards)).run();
    index.delete(branches).where(notInArray(branches.id, withShards)).run();
  });
}
