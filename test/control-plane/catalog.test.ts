import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { StaleCall } from '../../compute/contract.ts';
import { evenShards } from '../../control-plane/catalog/keyspace-rows.ts';
import { int64ToBigInt } from '../../cql/bytes/int64.ts';
import { Journal } from '../../storage/journal/journal.ts';
import { change, ManualRuntime, REPLICATION, Site } from './fixture.ts';

function rawCatalog(site: Site, entries: unknown[] = []): Promise<Journal<unknown, unknown>> {
  const state = { apply: (entry: unknown) => entries.push(entry), restore() {}, snapshot() {} };
  return Journal.open(site.objects, site.runtime, 'catalog', state);
}

describe('the index', () => {
  it.each(['deleted', 'damaged', 'from another store'])('loses nothing when its file is %s', async (fate) => {
    const site = new Site(new ManualRuntime());
    const first = await site.open('index');
    await first.createTenant('acme');
    const token = await first.issueToken('acme', 'owner', 60);
    await change(first, `CREATE KEYSPACE shop ${REPLICATION}`);
    await change(first, 'CREATE TYPE shop.point (x int, y int)');
    await change(first, 'CREATE TABLE shop.gone (k int PRIMARY KEY)');
    await change(first, 'CREATE TABLE shop.places (k int PRIMARY KEY, "__proto__" frozen<point>)');
    const shop = await change(first, 'DROP TABLE shop.gone');
    await first.dropKeyspace(await change(first, `CREATE KEYSPACE old ${REPLICATION}`));
    const tokens = await first.developmentTokens();
    await first.close();

    const path = join(site.folder, 'index');
    if (fate === 'deleted') rmSync(path);
    if (fate === 'damaged') writeFileSync(path, 'not a database', { flag: 'r+' });
    if (fate === 'from another store') {
      const other = new Site(new ManualRuntime());
      await (await other.open('index')).createTenant('stranger');
      copyFileSync(join(other.folder, 'index'), path);
    }

    const second = await site.open('index');
    expect(second.keyspaceById(shop.id)).toEqual(shop);
    expect(second.tenant('dev')?.keyspaces()).toEqual([shop]);
    expect(second.token(token.id)).toMatchObject({ tenant: 'acme', role: 'owner' });
    expect(second.tenant('stranger')).toBeUndefined();
    expect(await second.developmentTokens()).toEqual(tokens);
  });

  it('keeps working when its file is deleted under it', async () => {
    const site = new Site(new ManualRuntime());
    const plane = await site.open('index');
    rmSync(join(site.folder, 'index'));
    await plane.createTenant('acme');
    expect(plane.tenant('acme')).toBeDefined();
  });

  it('is filled from a snapshot and a bounded tail', async () => {
    const site = new Site(new ManualRuntime());
    const first = await site.open();
    let shop = await change(first, `CREATE KEYSPACE shop ${REPLICATION}`);
    for (let table = 0; table < 100; table++) {
      await change(first, `CREATE TABLE shop.t${table} (k int PRIMARY KEY)`);
      await change(first, `TRUNCATE shop.t${table}`);
      shop = await change(first, `ALTER TABLE shop.t${table} ADD v text`);
    }
    site.objects.reads = 0;
    const second = await site.open();
    expect(site.objects.reads).toBeLessThan(140);
    expect(second.keyspaceById(shop.id)).toEqual(shop);
  });
});

describe('a schema change', () => {
  it('records only what it touched, and leaves the rest the same objects', async () => {
    const site = new Site(new ManualRuntime());
    const plane = await site.open();
    await change(plane, `CREATE KEYSPACE shop ${REPLICATION}`);
    const [kept] = (await change(plane, 'CREATE TABLE shop.kept (k int PRIMARY KEY)')).schema.tables;
    await change(plane, 'CREATE TABLE shop.gone (k int PRIMARY KEY)');
    expect((await change(plane, 'DROP TABLE shop.gone')).schema.tables[0]).toBe(kept);

    const entries: unknown[] = [];
    await rawCatalog(site, entries);
    expect(entries.slice(-2)).toMatchObject([
      { requestId: expect.any(String), rows: { schemaObjects: [{ definition: { name: 'gone' } }] } },
      { rows: { schemaObjects: [{ definition: null }], pastSchemas: [{ untilMs: site.runtime.wallMs() }] } },
    ]);
  });

  it('is refused when another process got there first', async () => {
    const site = new Site(new ManualRuntime());
    const [first, second] = [await site.open(), await site.open()];
    const shop = await change(first, `CREATE KEYSPACE shop ${REPLICATION}`);
    await expect(change(second, `CREATE KEYSPACE shop ${REPLICATION}`)).rejects.toThrow(StaleCall);
    await change(second, 'CREATE TABLE shop.a (k int PRIMARY KEY)');
    await expect(first.dropKeyspace(shop)).rejects.toThrow(StaleCall);
    expect(first.keyspaceById(shop.id)?.schema.tables).toMatchObject([{ name: 'a' }]);
  });

  it('says so when its outcome is unknown, and shows at the next refresh if it landed', async () => {
    const site = new Site(new ManualRuntime());
    const plane = await site.open();
    site.objects.failNextCreate = 'after';
    await expect(change(plane, `CREATE KEYSPACE shop ${REPLICATION}`)).rejects.toMatchObject({ code: 'write_timeout' });
    await plane.refresh();
    expect(plane.tenant('dev')?.keyspace('shop')).toBeDefined();
    expect(site.errors).toHaveLength(1);
  });
});

it.each([1, 3, 256])('%i shards cover the ring without a gap', (count) => {
  let next = -(2n ** 63n);
  for (const { firstToken, lastToken } of evenShards(count, () => '')) {
    expect(int64ToBigInt(firstToken)).toBe(next);
    next = int64ToBigInt(lastToken) + 1n;
  }
  expect(next).toBe(2n ** 63n);
});

describe('a store', () => {
  it.each([
    [{ format: 1, rows: { stores: [{ id: 'a', purpose: 'production' }] } }, /production store/],
    [{ format: 2, rows: {} }, /Upgrade EbbDB/],
  ])('is refused if its catalog says %j', async (entry, message) => {
    const site = new Site(new ManualRuntime());
    await (await rawCatalog(site)).append(() => entry);
    await expect(site.open()).rejects.toThrow(message);
    expect(await site.objects.list('')).toHaveLength(1);
  });

  it('is refused if it holds objects but no catalog', async () => {
    const site = new Site(new ManualRuntime());
    await site.objects.create('photos/cat.jpg', Uint8Array.of(1));
    await expect(site.open()).rejects.toThrow(/no EbbDB catalog/);
  });
});

describe('a node', () => {
  it('is disturbed only once another joins, which seals its logs', async () => {
    const site = new Site(new ManualRuntime());
    const first = await site.open();
    await first.join();
    await first.registerLog('log-1');
    const second = await site.open();
    await first.confirmNode();
    expect(await site.objects.list('wal/')).toEqual([]);

    await second.join();
    expect(await site.objects.list('wal/log-1/')).toMatchObject([{ sizeBytes: 0 }]);
    await expect(first.registerLog('log-2')).rejects.toMatchObject({ code: 'unavailable' });
    await expect(first.confirmNode()).rejects.toMatchObject({ code: 'unavailable' });
    await expect(first.createTenant('late')).rejects.toMatchObject({ code: 'unavailable' });
    await first.superseded;
    await second.confirmNode();
  });
});
