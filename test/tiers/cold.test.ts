import { afterEach, beforeEach, expect, test } from 'vitest';
import { SETTLING_SECONDS } from '../../storage/engine/tier-mover.ts';
import { tierOf } from '../../storage/store/tiers.ts';
import { partition, put, Rig, range } from '../engine/rig.ts';

let rig: Rig;
let rows: string[];

async function flushSome(first: number): Promise<void> {
  for (const n of range(50)) rig.write(partition(first + n), 1, put(0, n));
  await rig.settle();
  rows = await rig.read();
}

const tiers = (): string[] => rig.engine.ledger.sstables.map(({ key }) => tierOf(key));

/** Deletes what the manifest does not name, as collection will, and reads with nothing cached. */
async function expectRowsAfterCollection(): Promise<void> {
  const named = rig.engine.ledger.sstables.map(({ key }) => key);
  for (const { key } of [...(await rig.objects.list('sst/')), ...(await rig.objects.list('cold/'))]) {
    if (!named.includes(key)) await rig.objects.delete(key);
  }
  await rig.open();
  expect(await rig.read()).toEqual(rows);
}

beforeEach(async () => {
  rig = await new Rig().open();
  await flushSome(0);
});
afterEach(() => rig.close());

test('an SSTable of a cold keyspace moves once it has settled, and back at once', async () => {
  rig.tier = 'cold';
  const settlesAt = rig.nowSeconds + SETTLING_SECONDS;
  expect(await rig.engine.maintenance.compactAsDue()).toBe(settlesAt);
  expect(tiers()).toEqual(['standard']);
  rig.nowSeconds = settlesAt;
  await flushSome(100);
  expect(tiers()).toEqual(['cold', 'standard']);
  await expectRowsAfterCollection();

  rig.tier = 'standard';
  expect(await rig.engine.maintenance.compactAsDue()).toBe(Infinity);
  expect(tiers()).toEqual(['standard', 'standard']);
  await expectRowsAfterCollection();
});

test('a change of tier moves everything, beside writes and flushes', async () => {
  rig.tier = 'cold';
  await Promise.all([rig.engine.maintenance.moveToTier(), flushSome(100)]);
  expect(tiers()[0]).toBe('cold');
  expect(rows).toHaveLength(100);
  await expectRowsAfterCollection();
});

test('a compaction that was asked for writes straight to the cold tier', async () => {
  await flushSome(100);
  rig.tier = 'cold';
  await rig.compact();
  expect(tiers()).toEqual(['cold']);
  expect(await rig.objects.list('sst/')).toHaveLength(2);
  await expectRowsAfterCollection();
});

test("another shard's object stays where it is", async () => {
  const [{ key }] = rig.engine.ledger.sstables;
  const inherited = key.replace('/shard/', '/parent/');
  await rig.objects.create(inherited, (await rig.objects.get(key)) as Uint8Array);
  await rig.engine.ledger.commit((sstables) => sstables.map((each) => ({ ...each, key: inherited })));
  rig.tier = 'cold';
  await rig.engine.maintenance.moveToTier();
  expect(tiers()).toEqual(['standard']);
});

test('a copy that is damaged or unconfirmed is never committed', async () => {
  const { objects } = rig;
  const [get, create] = [objects.get.bind(objects), objects.create.bind(objects)];
  rig.tier = 'cold';
  objects.get = async (key) => Buffer.from((await get(key)) as Uint8Array).fill(0xaa, 10, 14);
  await expect(rig.engine.maintenance.moveToTier()).rejects.toThrow('block 0 fails its checksum');
  objects.get = get;
  objects.create = (key, bytes) => create(key, bytes).then(() => Promise.reject(new Error('reply lost')));
  await expect(rig.engine.maintenance.moveToTier()).rejects.toThrow('reply lost');
  expect(tiers()).toEqual(['standard']);
  objects.create = create;
  await rig.engine.maintenance.moveToTier();
  expect(tiers()).toEqual(['cold']);
  await expectRowsAfterCollection();
});
