import { beforeEach, describe, expect, test } from 'vitest';
import { type Collection, Collector } from '../../storage/collection/collector.ts';
import { holdCollection } from '../../storage/collection/holds.ts';
import type { LogRoot } from '../../storage/collection/roots.ts';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import { slotKey } from '../../storage/log/bucket-log-store.ts';
import type { Tier } from '../../storage/store/tiers.ts';
import { ORIGIN } from '../../storage/store/versions.ts';
import { Cluster, type ScriptedNode } from '../durability/rig/cluster.ts';
import type { ListShard } from '../durability/rig/list-shard.ts';
import { ScriptedStore } from '../durability/rig/scripted-store.ts';
import { type VirtualRuntime, watch } from '../durability/rig/virtual-runtime.ts';

const NOW = Number.POSITIVE_INFINITY;

let cluster: Cluster;
let runtime: VirtualRuntime;
let owner: ScriptedNode;
let shard: ListShard;
let link: ScriptedStore;
let collector: Collector;
let logs: LogRoot[];

function collect(horizonsMs: Record<string, number | null> = { one: NOW }): Promise<Collection> {
  const shards = Object.entries(horizonsMs).map(([shardId, horizonMs]) => ({ tenant: 'tenant', shardId, horizonMs }));
  return collector.collect({ logs: () => logs, advance: async () => shards });
}

async function keysUnder(prefix: string): Promise<string[]> {
  return (await cluster.bucket.list(prefix)).map(({ key }) => key);
}

/** Each item gets a slot of its own. */
async function addItems(to: ListShard, count: number, name = 'item'): Promise<string[]> {
  const items = Array.from({ length: count }, (_, index) => `${name} ${index}`);
  for (const item of items) await runtime.finish(to.add(item));
  return items;
}

/** Replaces the shard's SSTables by one. */
async function compact(tier: Tier = 'standard'): Promise<void> {
  const key = shard.ledger.newSSTableKey(tier);
  await owner.link.create(key, Buffer.from(JSON.stringify(await shard.stored())));
  await shard.ledger.commit(() => [{ key }]);
}

async function branch(shardId: string): Promise<void> {
  const source = await manifestsOf(cluster.bucket, runtime, 'one').newest();
  const manifests = manifestsOf(cluster.bucket, runtime, shardId);
  if (source) await manifests.create(manifests.draft(ORIGIN, { ...source.body, owner: null }));
}

/** The owner has flushed one write. */
beforeEach(async () => {
  cluster = new Cluster();
  runtime = cluster.runtime;
  owner = cluster.node();
  link = new ScriptedStore(cluster.bucket);
  collector = new Collector(link, runtime);
  logs = [{ id: owner.log.id, sealed: false }];
  shard = await runtime.finish(owner.claim());
  await runtime.finish(shard.add('first'));
  await runtime.finish(shard.flush());
});

describe('SSTables and manifests', () => {
  test('are kept back to the last manifest at or before the horizon, and no further', async () => {
    const states: { timeMs: number; keys: string[] }[] = [];
    for (let round = 0; round < 4; round++) {
      await runtime.advance(1000);
      await compact();
      states.push({ timeMs: runtime.wallMs(), keys: shard.ledger.sstables.map(({ key }) => key) });
    }
    for (const [index, { timeMs }] of states.entries()) {
      const { nextHorizonsMs } = await collect({ one: timeMs + 999 });
      const kept = states.slice(index);
      expect(new Set(await keysUnder('sst/'))).toEqual(new Set(kept.flatMap(({ keys }) => keys)));
      expect(await keysUnder('shard/one/m/')).toHaveLength(kept.length);
      expect(nextHorizonsMs.get('one')).toBe(kept.at(1)?.timeMs);
    }
  });

  test('go from either tier once their rows have moved to the other', async () => {
    for (const tier of ['cold', 'standard'] as const) {
      await compact(tier);
      await collect();
      const stored = [...(await keysUnder('sst/')), ...(await keysUnder('cold/'))];
      expect(stored).toEqual(shard.ledger.sstables.map(({ key }) => key));
    }
  });

  test('H20: an upload that has stalled is kept until its owner publishes it or gives it up', async () => {
    const [stalled, abandoned] = [shard.ledger.newSSTableKey(), shard.ledger.newSSTableKey()];
    await cluster.bucket.create(stalled, Buffer.from('["stalled"]'));
    await cluster.bucket.create(abandoned, Buffer.from('[]'));
    await compact();
    await runtime.advance(365 * 24 * 3_600_000);
    await collect();
    shard.ledger.discardSSTableKey(abandoned);
    await shard.ledger.commit((sstables) => [...sstables, { key: stalled }]);
    await collect();
    expect(await keysUnder('sst/')).not.toContain(abandoned);
    expect(await cluster.recovered()).toEqual(['first', 'stalled']);
  });

  test("H20: a taker's upload is kept while its claim is on the way", async () => {
    await runtime.finish(shard.add('second'));
    const taker = cluster.node();
    const manifest = taker.link.hold('create shard/one/m/');
    const claim = taker.claim();
    await runtime.advance(60_000);
    await collect();
    await manifest.reply();
    expect(await (await runtime.finish(claim)).stored()).toEqual(['first', 'second']);
  });

  test('H21: what is published while a pass runs is kept', async () => {
    const listing = link.hold('list sst/');
    const pass = collect();
    await runtime.settle();
    await compact();
    await listing.reply();
    await pass;
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test("H21: a branch keeps its source's SSTables, through their compaction and the source's drop", async () => {
    const inherited = shard.ledger.sstables.map(({ key }) => key);
    await branch('two');
    await compact();
    await collect({ one: NOW, two: NOW });
    await collect({ one: null, two: NOW });
    expect(await keysUnder('sst/')).toEqual(inherited);
    expect(await keysUnder('shard/one/')).toEqual([]);
    await collect({ one: null, two: null });
    expect([...(await keysUnder('sst/')), ...(await keysUnder('shard/'))]).toEqual([]);
  });

  test('H21: a shard that cannot be read stops the pass before it deletes', async () => {
    await branch('two');
    await compact();
    const reading = link.hold('get shard/two/');
    const pass = watch(collect({ one: NOW, two: NOW }));
    await runtime.settle();
    reading.fail();
    await runtime.settle();
    expect(pass.state).not.toBe('done');
    expect(link.requests.filter((request) => request.startsWith('delete'))).toEqual([]);
  });

  test('H4: a manifest that fills a collected number is not taken for the newest', async () => {
    const manifests = manifestsOf(cluster.bucket, runtime, 'one');
    const real = await manifests.read(2);
    const reading = link.hold('get shard/one/m/');
    const pass = collect();
    await runtime.settle();
    await compact();
    await cluster.bucket.delete(manifests.keyOf(2));
    await manifests.create({ ...real, nonce: 'stalled', body: { ...real.body, epoch: 2 } });
    await reading.reply();
    await pass;
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test('are all kept under a hold, which is renewed, until it is released or its holder dies', async () => {
    await compact();
    const hold = await holdCollection(cluster.bucket, runtime);
    await runtime.advance(3 * 3_600_000);
    expect((await collect()).unfinished).toBe(true);
    expect(await keysUnder('sst/')).toHaveLength(2);
    await hold.release();
    await holdCollection(cluster.bucket, runtime);
    runtime.timers.clear();
    await runtime.advance(3_600_000);
    await collect();
    expect(await keysUnder('sst/')).toHaveLength(1);
    expect(await keysUnder('holds/')).toEqual([]);
  });
});

describe('a log', () => {
  test('loses its flushed slots, but for the top ones, so that it can still be sealed', async () => {
    const items = await addItems(shard, 100);
    await runtime.finish(shard.flush());
    await runtime.finish(shard.add('last'));
    await collect();
    expect((await keysUnder('wal/')).length).toBeLessThan(12);
    expect(await cluster.recovered()).toEqual(['first', ...items, 'last']);
    await expect(runtime.finish(shard.add('sealed out'))).rejects.toMatchObject({ kind: 'outcome_unknown' });
  });

  test('keeps the slots that lead from a retained manifest to any later moment', async () => {
    const horizonMs = runtime.wallMs();
    await runtime.advance(1000);
    await addItems(shard, 30);
    await runtime.finish(shard.flush());
    await runtime.finish(shard.add('last'));
    await collect({ one: horizonMs });
    expect(await keysUnder('wal/')).toHaveLength(31);
  });

  test('H22: keeps the slots of a claim that is on its way', async () => {
    const manifest = owner.link.hold('create shard/two/m/');
    const claim = owner.claim('two');
    await runtime.settle();
    await addItems(shard, 30);
    await runtime.finish(shard.flush());
    await runtime.finish(shard.add('last'));
    await collect({ one: NOW, two: NOW });
    await manifest.reply();
    await runtime.finish((await claim).add('late'));
    expect(await (await runtime.finish(cluster.node().claim('two'))).stored()).toEqual(['late']);
  });

  test('that is sealed stays until no retained manifest names it', async () => {
    const items = await addItems(shard, 20);
    await cluster.node().storage.sealer.seal(owner.log.id);
    logs = [{ id: owner.log.id, sealed: true }];
    await collect();
    expect(await cluster.recovered()).toEqual(['first', ...items]);
    await collect();
    expect(await keysUnder('wal/')).toEqual([slotKey(owner.log.id, 21)]);
  });

  test('H3: keeps its seal, so that an owner that slept acknowledges nothing', async () => {
    await cluster.recovered();
    logs = [{ id: owner.log.id, sealed: true }];
    await collect();
    expect(await cluster.bucket.get(slotKey(owner.log.id, 0))).toBeUndefined();
    await expect(runtime.finish(shard.add('lost'))).rejects.toMatchObject({ kind: 'outcome_unknown' });
  });

  test('that is half deleted does not block a shard whose claim landed late', async () => {
    const manifest = owner.link.hold('create shard/two/m/');
    watch(owner.claim('two'));
    await runtime.settle();
    await addItems(shard, 20);
    await cluster.recovered();
    logs = [{ id: owner.log.id, sealed: true }];
    for (let slot = 13; slot <= 20; slot++) link.hold(`delete ${slotKey(owner.log.id, slot)}`);
    watch(collect({ one: NOW, two: NOW }));
    await runtime.settle();
    await manifest.land();
    expect(await (await runtime.finish(cluster.node().claim('two'))).stored()).toEqual([]);
  });
});
