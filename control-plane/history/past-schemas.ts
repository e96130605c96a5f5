import { and, desc, eq, gt } from 'drizzle-orm';
import type { PlacedKeyspace } from '../../compute/contract.ts';
import { assemble, type KeyspaceRow } from '../catalog/keyspace-rows.ts';
import type { IndexDatabase } from '../index/database.ts';
import { pastSchemas, schemaObjects, shards } from '../index/tables.ts';

/** A keyspace, live or dropped, with the schema that it had at a time within its horizon, and its newest settings. */
export function keyspaceAt(index: IndexDatabase, row: KeyspaceRow, atMs: number): PlacedKeyspace {
  const keyspaceId = row.id;
  const newest = index.select().from(schemaObjects).where(eq(schemaObjects.keyspaceId, keyspaceId)).all();
  const objects = new Map(newest.map(({ key, definition }) => [key, definition]));
  const stepsBack = index
    .select()
    .from(pastSchemas)
    .where(and(eq(pastSchemas.keyspaceId, keyspaceId), gt(pastSchemas.untilMs, atMs)))
    .orderBy(desc(pastSchemas.version))
    .all();
  for (const step of stepsBack) for (const [key, definition] of step.objects) objects.set(key, definition);

  const tables = [...objects]
    .flatMap(([key, definition]) => (definition !== null && 'columns' in definition ? { key, id: definition.id } : []))
    .sort((a, b) => a.id - b.id)
    .map(({ key }) => key);
  // No id that was given since is given again, whatever a clock's error lets into the cut.
  const outline = { ...(stepsBack.at(-1) ?? row).outline, tables, nextId: row.outline.nextId };
  return assemble(
    undefined,
    { ...row, outline },
    {
      schemaObjects: [...objects].map(([key, definition]) => ({ keyspaceId, key, definition })),
      shards: index.select().from(shards).where(eq(shards.keyspaceId, keyspaceId)).all(),
    },
  );
}
