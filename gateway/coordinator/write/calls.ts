import { type ShardPlace, shardOf, type WriteCall } from '../../../compute/contract.ts';
import type { BoundWrite } from '../../../cql/write/plan.ts';
import type { QueryOptions, Route } from '../contract.ts';

/** One call for each shard that the writes fall into, in the order of their first writes. */
export function callsOf(route: Route, writes: readonly BoundWrite[], options: QueryOptions): WriteCall[] {
  const nowSeconds = options.nowSeconds ?? Math.floor(route.environment.wallMs() / 1000);
  const { table } = writes[0].plan;
  const keyspace = route.keyspace(table.keyspace);
  const place = shardOf(keyspace, writes[0].partition);
  let together = true;
  for (let index = 1; together && index < writes.length; index++) {
    const { plan, partition } = writes[index];
    together = plan.table.keyspace === table.keyspace && shardOf(keyspace, partition) === place;
  }
  return together ? [{ keyspace, place, writes, nowSeconds }] : splitByShard(route, writes, nowSeconds);
}

function splitByShard(route: Route, writes: readonly BoundWrite[], nowSeconds: number): WriteCall[] {
  const calls = new Map<ShardPlace['id'], WriteCall & { writes: BoundWrite[] }>();
  for (const write of writes) {
    const keyspace = route.keyspace(write.plan.table.keyspace);
    const place = shardOf(keyspace, write.partition);
    const call = calls.get(place.id);
    if (call) call.writes.push(write);
    else calls.set(place.id, { keyspace, place, writes: [write], nowSeconds });
  }
  return [...calls.values()];
}
