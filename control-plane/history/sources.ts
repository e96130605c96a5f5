import { and, eq, sql } from 'drizzle-orm';
import { invalid, unknownName } from '../../cql/errors.ts';
import type { KeyspaceRow } from '../catalog/keyspace-rows.ts';
import type { BranchRequest } from '../contract.ts';
import type { IndexDatabase } from '../index/database.ts';
import { keyspaces } from '../index/tables.ts';
import { earliestMs } from './retention.ts';

/** The keyspace that bore the name at that time, if its retention reaches there. Every refusal says what would do. */
export function findSource(index: IndexDatabase, { tenant, source, atMs }: BranchRequest, nowMs: number): KeyspaceRow {
  const reach = (row: KeyspaceRow): string => {
    const end = row.droppedAtMs === null ? 'now' : `its drop at ${iso(row.droppedAtMs)}`;
    return `from ${iso(earliestMs(index, row, nowMs))} to ${end}`;
  };
  const namesakes = index
    .select()
    .from(keyspaces)
    .where(and(eq(keyspaces.tenant, tenant), sql`${keyspaces.outline} ->> 'name' = ${source}`))
    .orderBy(keyspaces.createdAtMs)
    .all()
    .filter((row) => row.droppedAtMs === null || row.droppedAtMs >= earliestMs(index, row, nowMs));
  if (namesakes.length === 0) {
    throw unknownName(`You have no keyspace "${source}", nor a dropped one within its retention. Case matters.`);
  }

  if (atMs === null) {
    const live = namesakes.find(({ droppedAtMs }) => droppedAtMs === null);
    if (live !== undefined) return live;
    const last = namesakes[namesakes.length - 1];
    throw unknownName(`Keyspace "${source}" was dropped. To restore it, give "at" a time ${reach(last)}.`);
  }
  if (atMs > nowMs) {
    throw invalid(`${iso(atMs)} is in the future: the server's time is ${iso(nowMs)}. For now, leave "at" out.`);
  }
  const found = namesakes.findLast(({ createdAtMs }) => createdAtMs <= atMs);
  const existed = found !== undefined && atMs <= (found.droppedAtMs ?? nowMs);
  if (existed && atMs >= earliestMs(index, found, nowMs)) return found;
  const problem = existed
    ? `${iso(atMs)} is beyond the retention of keyspace "${source}"`
    : `No keyspace "${source}" is on record for ${iso(atMs)}`;
  throw invalid(`${problem}. Give "at" a time ${reach(found ?? namesakes[0])}.`);
}

function iso(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
