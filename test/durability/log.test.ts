import { crc32 } from '@node-rs/crc32';
import { describe, expect, test } from 'vitest';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import { slotKey } from '../../storage/log/bucket-log-store.ts';
import { decodeRecords, decodeSlot, type Slot } from '../../storage/log/slot-format.ts';
import { sleep } from '../../storage/runtime/runtime.ts';
import { Cluster, LEASE_MS, type ScriptedNode } from './rig/cluster.ts';
import { watch } from './rig/virtual-runtime.ts';

async function readSlot({ storage, log }: ScriptedNode, slot: number): Promise<Slot> {
  for await (const stored of storage.logs.read(log.id, slot, slot + 1)) return decodeSlot(log.id, stored);
  throw new Error(`There is no slot ${slot}`);
}

describe('group commit', () => {
  test('puts the writes of one turn in one slot, behind one promise, with a section per shard and schema', async () => {
    const cluster = new Cluster();
    const node = cluster.node();
    const [one, two] = await cluster.runtime.finish(Promise.all([node.claim('one'), node.claim('two')]));
    one.ledger.append(Buffer.from('a'), 0, 1, 3);
    two.ledger.append(Buffer.from('b'), 0, 1, 4);
    one.ledger.append(Buffer.from(''), 0, 0, 0);
    one.ledger.schemaVersion = 7;
    one.ledger.append(Buffer.from('c'), 0, 1, 5);
    expect(one.ledger.durable()).toBe(two.ledger.durable());
    expect([one.ledger.lastSeq, one.ledger.durableSeq, node.log.waitingBytes]).toEqual([3, 0, 35]);

    await cluster.runtime.settle();
    expect([one.ledger.durable(), one.ledger.durableSeq, node.log.waitingBytes]).toEqual([undefined, 3, 0]);
    const sections = (await readSlot(node, 0)).sections.map((section) =>
      decodeRecords('slot', section).map(
        ({ seq, schemaVersion, writeUnits, bytes }) =>
          `${section.header.shard} #${seq} v${schemaVersion} ${writeUnits}u "${Buffer.from(bytes)}"`,
      ),
    );
    expect(sections).toEqual([['one #1 v0 3u "a"', 'one #2 v0 0u ""'], ['one #3 v7 5u "c"'], ['two #1 v0 4u "b"']]);
  });

  test('keeps a bounded number of slots in flight, and gathers the rest', async () => {
    const cluster = new Cluster();
    const node = cluster.node({ slotsInFlight: 2 });
    const shard = await cluster.runtime.finish(node.claim());
    const first = node.holdSlot(0);
    for (const item of ['a', 'b', 'c', 'd']) {
      void shard.add(item);
      await cluster.runtime.settle();
    }
    const slotsSent = (): number => node.link.requests.filter((request) => request.startsWith('create wal/')).length;
    expect([slotsSent(), shard.ledger.durableSeq]).toEqual([2, 0]);
    await first.reply();
    await cluster.runtime.settle();
    expect([slotsSent(), shard.ledger.durableSeq]).toEqual([3, 4]);
  });

  test('sends 20 slots a second to a slow bucket, and a taker still seals the log of so busy an owner', async () => {
    const cluster = new Cluster();
    const { runtime } = cluster;
    const latency = (): Promise<void> => sleep(runtime, 50);
    const node = cluster.node({ slotsInFlight: 8, intervalMs: 50 }, latency);
    const shard = await runtime.finish(node.claim());
    const acknowledged: string[] = [];
    const load = async (): Promise<void> => {
      for (let item = 0; node.log.loss === undefined && item < 5000; item++) {
        watch(shard.add(`${item}`).then(() => acknowledged.push(`${item}`)));
        await sleep(runtime, 5);
      }
    };
    void load();
    await runtime.advance(2000);
    expect(node.log.nextSlot).toBeLessThanOrEqual(41);
    expect(acknowledged.length).toBeGreaterThan(360);

    const startMs = runtime.monotonicMs();
    await runtime.finish(cluster.node({}, latency).storage.sealer.seal(node.log.id));
    expect(runtime.monotonicMs() - startMs).toBeLessThan(2500);
    expect((await cluster.recovered()).slice(0, acknowledged.length)).toEqual(acknowledged);
    expect(node.notices).toEqual(['one sealed', 'log sealed']);
  });

  test('keeps the floor at the lowest slot that a manifest needs, those of claims in flight too', async () => {
    const cluster = new Cluster();
    const { runtime } = cluster;
    const node = cluster.node();
    const shard = await runtime.finish(node.claim());
    const floorAfterWrite = async (): Promise<number> => {
      await runtime.finish(shard.add('item'));
      return (await readSlot(node, node.log.nextSlot - 1)).header.floor;
    };
    expect(await floorAfterWrite()).toBe(0);
    const manifest = node.link.hold('create shard/two/');
    const claim = node.claim('two');
    await runtime.settle();
    expect(await floorAfterWrite()).toBe(0);
    await runtime.finish(shard.flush());
    expect(await floorAfterWrite()).toBe(1);
    await manifest.reply();
    await runtime.finish((await claim).release());
    expect(await floorAfterWrite()).toBe(2);
  });
});

describe('leases', () => {
  test('cost an idle node nothing, and are renewed ahead while reads flow', async () => {
    const cluster = new Cluster();
    const { runtime } = cluster;
    const node = cluster.node({ intervalMs: 50 });
    const shard = await runtime.finish(node.claim());
    await runtime.finish(shard.add('item'));
    node.link.requests.length = 0;
    expect(runtime.timers.size).toBe(0);
    await runtime.advance(10 * LEASE_MS);
    expect([shard.ledger.leaseHeld(), node.link.requests]).toEqual([false, []]);

    await Promise.all([shard.ledger.renewLease(), shard.ledger.renewLease()]);
    expect(node.link.requests).toHaveLength(1);
    for (let read = 0; read < 100; read++) {
      await runtime.advance(LEASE_MS / 10);
      expect(shard.ledger.leaseHeld()).toBe(true);
    }
    expect(node.link.requests).toHaveLength(1 + 20);
  });

  test('let reads through on a store that takes longer to answer than a lease lasts', async () => {
    const cluster = new Cluster();
    const node = cluster.node({}, () => sleep(cluster.runtime, LEASE_MS));
    const { ledger } = await cluster.runtime.finish(node.claim());
    await cluster.runtime.finish(ledger.renewLease());
    expect(ledger.leaseHeld()).toBe(false);
  });

  test('are waited out once for all the shards of a log', async () => {
    const cluster = new Cluster();
    const [owner, taker] = [cluster.node(), cluster.node()];
    await cluster.runtime.finish(Promise.all([owner.claim('one'), owner.claim('two')]));
    await cluster.runtime.finish(taker.claim('one'));
    const waitedMs = cluster.runtime.monotonicMs();
    await cluster.runtime.finish(taker.claim('two'));
    expect(waitedMs).toBeGreaterThan(LEASE_MS);
    expect(cluster.runtime.monotonicMs()).toBe(waitedMs);
  });
});

describe('manifests', () => {
  test('say below which counter no SSTable is still to come', async () => {
    const cluster = new Cluster();
    const { ledger } = await cluster.runtime.finish(cluster.node().claim());
    const counterOf = (key: string): number => Number(key.split('-').at(-1));
    const settledAfter = async (...keys: string[]): Promise<number | undefined> => {
      await ledger.commit((sstables) => [...sstables, ...keys.map((key) => ({ key }))]);
      return (await manifestsOf(cluster.bucket, cluster.runtime, 'one').newest())?.body.owner?.settledBelow;
    };
    const [slow, quick] = [ledger.newSSTableKey(), ledger.newSSTableKey()];
    expect(await settledAfter(quick)).toBe(counterOf(slow));
    ledger.discardSSTableKey(slow);
    expect(await settledAfter()).toBeGreaterThan(counterOf(quick));
  });

  test('are unchanged by an edit that throws, a flush out of order, or a release that left records behind', async () => {
    const cluster = new Cluster();
    const shard = await cluster.runtime.finish(cluster.node().claim());
    const early = shard.ledger.mark();
    await cluster.runtime.finish(Promise.all([shard.add('first'), shard.flush(), shard.add('second')]));
    await expect(shard.ledger.commit(() => expect.fail('inputs are gone'))).rejects.toThrow('inputs are gone');
    await expect(shard.ledger.commit(() => [], early)).rejects.toThrow('followed one up to 1');
    await expect(shard.ledger.release(async () => undefined)).rejects.toThrow('not flushed');
    expect(await cluster.recovered()).toEqual(['first', 'second']);
  });
});

describe('damage', () => {
  async function twoShardsInThreeSlots(): Promise<{ cluster: Cluster; key: string }> {
    const cluster = new Cluster();
    const node = cluster.node();
    const shards = await cluster.runtime.finish(Promise.all([node.claim('one'), node.claim('two')]));
    for (const item of ['a', 'b', 'c'])
      await cluster.runtime.finish(Promise.all(shards.map((shard) => shard.add(item))));
    return { cluster, key: slotKey(node.log.id, 1) };
  }

  test('to a section stops its shard alone, and names the object', async () => {
    const { cluster, key } = await twoShardsInThreeSlots();
    await cluster.damage(key, (bytes) => bytes.write('x', bytes.length - 1));
    await expect(cluster.recovered('two')).rejects.toMatchObject({
      kind: 'corrupt',
      message: expect.stringContaining(key),
    });
    expect(await cluster.recovered('one')).toEqual(['a', 'b', 'c']);
  });

  test('to a slot header or a manifest is an error', async () => {
    const { cluster, key } = await twoShardsInThreeSlots();
    await cluster.damage(key, (bytes) => bytes.write('x', 30));
    await expect(cluster.recovered('one')).rejects.toThrow(key);
    const [manifest] = await cluster.bucket.list('shard/two/m/');
    await cluster.damage(manifest.key, (bytes) => bytes.write('x', 30));
    await expect(cluster.recovered('two')).rejects.toThrow(manifest.key);
  });

  test.each(['wal/', 'shard/one/'])('is told apart from a newer format under %s', async (prefix) => {
    const { cluster } = await twoShardsInThreeSlots();
    const [{ key }] = await cluster.bucket.list(prefix);
    await cluster.damage(key, (bytes) => {
      bytes.writeUInt32BE(2, 8);
      bytes.writeUInt32BE(crc32(bytes.subarray(8, 16 + bytes.readUInt32BE(12))), 4);
    });
    await expect(cluster.recovered()).rejects.toMatchObject({ kind: 'newer_format' });
  });
});
