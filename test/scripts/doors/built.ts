import { setTimeout as sleep } from 'node:timers/promises';
import { type Door, mustSend } from './door.ts';

const POLL_MS = 20;
const MAX_POLLS = 1000;

/** Cassandra builds indexes and views after it has acknowledged them. Gives up on a build that has failed. */
export async function untilBuilt(cassandra: Pick<Door, 'send'>, keyspace: string): Promise<void> {
  const count = async (table: string, column = 'keyspace_name'): Promise<number> =>
    (await mustSend(cassandra, `SELECT ${column} FROM ${table} WHERE ${column} = '${keyspace}'`)).length;
  const wanted = (await count('system_schema.indexes')) + (await count('system_schema.views'));
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    if ((await count('system."IndexInfo"', 'table_name')) + (await count('system.built_views')) >= wanted) return;
    await sleep(POLL_MS);
  }
}
