import { expect, test } from 'vitest';
import { CollectionSchedule } from '../../control-plane/collection/schedule.ts';
import { Cluster } from '../durability/rig/cluster.ts';
import { ScriptedStore } from '../durability/rig/scripted-store.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

async function scheduled(retentionMs: number) {
  const cluster = new Cluster();
  const { runtime } = cluster;
  const node = cluster.node();
  const shard = await runtime.finish(node.claim());
  const link = new ScriptedStore(cluster.bucket);
  const errors: unknown[] = [];
  const retentionSeconds = retentionMs / 1000;
  const root = { tenant: 'tenant', keyspaceId: 'app', shardIds: ['one'], retentionSeconds, droppedAtMs: null };
  const schedule = new CollectionSchedule({
    objects: link,
    runtime,
    horizons: { advance: async (asOfMs) => [{ ...root, horizonMs: asOfMs - retentionMs }], forget: async () => {} },
    logs: async () => [{ id: node.log.id, sealed: false }],
    onAbandoned: () => {},
    onError: (error) => errors.push(error),
  });
  schedule.start();
  /** Writes, and replaces the shard's one SSTable. */
  const churn = async (): Promise<void> => {
    await runtime.finish(shard.add('item'));
    await runtime.finish(shard.flush());
    await shard.ledger.commit((sstables) => sstables.slice(-1));
    schedule.changed(retentionSeconds);
  };
  const count = async (prefix: string): Promise<number> => (await cluster.bucket.list(prefix)).length;
  return { runtime, link, errors, schedule, churn, count };
}

test('a busy store settles at its history, and an idle one at its live data and then costs nothing', async () => {
  const { runtime, link, errors, churn, count } = await scheduled(DAY_MS);
  for (let hour = 0; hour < 4 * 24; hour++) {
    await churn();
    await runtime.advance(HOUR_MS);
    expect(await count('sst/')).toBeGreaterThanOrEqual(Math.min(hour + 1, 24));
    expect(await count('sst/')).toBeLessThanOrEqual(28);
    expect(await count('wal/')).toBeLessThanOrEqual(28);
  }
  const reads = link.requests.filter((request) => request.startsWith('get shard/'));
  expect(reads.length).toBeLessThan(2 * new Set(reads).size);

  await runtime.advance(2 * DAY_MS);
  expect([await count('sst/'), await count('shard/')]).toEqual([1, 1]);
  expect(runtime.timers.size).toBe(0);
  expect(errors).toEqual([]);
});

test('history that lasts longer than a timer can is collected when it runs out, and not looked at before', async () => {
  const { runtime, link, churn, count } = await scheduled(35 * DAY_MS);
  await churn();
  await churn();
  await runtime.advance(DAY_MS);
  const requests = link.requests.length;
  await runtime.advance(34 * DAY_MS);
  expect([link.requests.length, await count('sst/')]).toEqual([requests, 2]);
  await runtime.advance(HOUR_MS);
  expect(await count('sst/')).toBe(1);
});

test('a pass that fails is reported and tried again, until the schedule is closed', async () => {
  const { runtime, link, errors, schedule, churn, count } = await scheduled(0);
  await churn();
  await churn();
  const listing = link.hold('list shard/');
  await runtime.advance(HOUR_MS);
  listing.fail();
  await runtime.advance(HOUR_MS);
  expect([errors.length, await count('sst/')]).toEqual([1, 1]);
  await churn();
  await schedule.close();
  expect(runtime.timers.size).toBe(0);
});
