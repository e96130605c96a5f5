import { expect, it } from 'vitest';
import type { LocalControlPlane } from '../../control-plane/local-control-plane.ts';
import { change, ManualRuntime, REPLICATION, Site } from './fixture.ts';

/** The next pass of garbage collection. */
const COLLECTION_TIMERS = 1;

const HOUR_MS = 3_600_000;

async function withKeyspace() {
  const site = new Site(new ManualRuntime());
  const plane = await site.open();
  return { site, plane, shop: await change(plane, `CREATE KEYSPACE shop ${REPLICATION}`) };
}

function allUsage(plane: LocalControlPlane, tenant = 'dev') {
  return plane.usage(tenant, 0, Number.MAX_SAFE_INTEGER);
}

it('shows counts at once, appends them within seconds, and then rests', async () => {
  const { site, plane, shop } = await withKeyspace();
  expect(site.runtime.timers.size).toBe(COLLECTION_TIMERS);
  plane.countUsage(shop, 2, 0);
  plane.countUsage(shop, 1, 5);
  expect(await allUsage(plane)).toMatchObject({ readUnits: 3, writeUnits: 5 });
  expect(await allUsage(plane, 'other')).toEqual({ readUnits: 0, writeUnits: 0, storedBytes: 0, series: [] });
  expect(await site.objects.list('usage/')).toHaveLength(0);

  await site.runtime.advance(5000);
  expect(await site.objects.list('usage/')).toHaveLength(1);
  expect(site.runtime.timers.size).toBe(COLLECTION_TIMERS);
  expect(await allUsage(await site.open())).toMatchObject({ readUnits: 3, writeUnits: 5 });
  plane.countUsage(shop, 1, 1);
  expect(await allUsage(plane)).toMatchObject({ readUnits: 4, writeUnits: 6, series: [{ keyspace: 'shop' }] });
});

it('appends at shutdown, on top of what another process counted', async () => {
  const { site, plane, shop } = await withKeyspace();
  const other = await site.open();
  plane.countUsage(shop, 1, 10);
  other.countUsage(shop, 2, 20);
  await Promise.all([plane.close(), other.close()]);
  expect(await allUsage(await site.open())).toMatchObject({ readUnits: 3, writeUnits: 30 });
});

it.each(['before', 'after'] as const)('counts once when an append fails %s taking effect', async (moment) => {
  const { site, plane, shop } = await withKeyspace();
  plane.countUsage(shop, 0, 7);
  site.objects.failNextCreate = moment;
  await site.runtime.advance(5000);
  expect(site.errors).toHaveLength(1);
  await site.runtime.advance(5000);
  expect(await allUsage(plane)).toMatchObject({ writeUnits: 7 });
  expect(await allUsage(await site.open())).toMatchObject({ writeUnits: 7 });
});

it('keeps hours apart', async () => {
  const { site, plane, shop } = await withKeyspace();
  const startMs = site.runtime.wallMs();
  await site.runtime.advance(HOUR_MS - 1000);
  plane.countUsage(shop, 1, 0);
  await site.runtime.advance(1000);
  plane.countUsage(shop, 2, 0);
  expect((await allUsage(plane)).series).toMatchObject([
    { startMs, readUnits: 1 },
    { startMs: startMs + HOUR_MS, readUnits: 2 },
  ]);
  expect((await plane.usage('dev', startMs, startMs + HOUR_MS)).readUnits).toBe(1);
  expect((await plane.usage('dev', startMs + HOUR_MS, startMs + 2 * HOUR_MS)).readUnits).toBe(2);
});

it('sums the newest size of each shard, until the keyspace is dropped', async () => {
  const { site, plane, shop } = await withKeyspace();
  plane.reportStoredBytes(shop, shop.shards[0], 500);
  plane.reportStoredBytes(shop, shop.shards[1], 30);
  await site.runtime.advance(5000);
  plane.reportStoredBytes(shop, shop.shards[1], 30);
  expect(site.runtime.timers.size).toBe(COLLECTION_TIMERS);
  plane.reportStoredBytes(shop, shop.shards[0], 100);
  plane.countUsage(shop, 4, 0);
  expect(await allUsage(plane)).toMatchObject({ storedBytes: 130, series: [{ storedBytes: 130 }] });
  await plane.dropKeyspace(shop);
  expect(await allUsage(plane)).toMatchObject({ storedBytes: 0, readUnits: 4 });
});
