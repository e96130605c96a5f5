import { setTimeout as sleep } from 'node:timers/promises';
import { type Door, mustSend } from './door.ts';

/** Cassandra builds indexes and views after it has acknowledged them. */
export async function untilBuilt(cassandra: Door, keyspace: string): Promise<void> {
  const count = async (table: string, column = 'keyspace_name'): Promise<number> =>
    (await mustSend(cassandra, `SELECT ${column} FROM ${table} WHERE ${column} = '${keyspace}'`)).length;
  const wanted = (await count('system_schema.indexes')) + (await count('system_schema.views'));
  while ((await count('system."IndexInfo"', 'table_name')) + (await count('system.built_views')) < wanted) {
    await sleep(20);
  }
}
