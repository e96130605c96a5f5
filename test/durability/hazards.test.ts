import { beforeEach, describe, expect, test } from 'vitest';
import { manifestsOf } from '../../storage/ledger/manifest.ts';
import { slotKey } from '../../storage/log/bucket-log-store.ts';
import { Cluster, LEASE_MS, type ScriptedNode } from './rig/cluster.ts';
import type { ListShard } from './rig/list-shard.ts';
import { type VirtualRuntime, watch } from './rig/virtual-runtime.ts';

const MANIFEST = 'create shard/one/m/';

let cluster: Cluster;
let runtime: VirtualRuntime;
let owner: ScriptedNode;
let taker: ScriptedNode;
let shard: ListShard;

/** The owner has acknowledged one write, in slot 0. */
beforeEach(async () => {
  cluster = new Cluster();
  runtime = cluster.runtime;
  owner = cluster.node();
  taker = cluster.node();
  shard = await runtime.finish(owner.claim());
  await runtime.finish(shard.add('first'));
});

describe('an acknowledged write is not lost', () => {
  test.each(['create sst/', MANIFEST])('H1: when a taker dies at "%s"', async (request) => {
    const held = taker.link.hold(request);
    void taker.claim();
    await runtime.advance(2 * LEASE_MS);
    expect(held.caught).toBe(true);
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test('H1: when a taker dies just after its claim', async () => {
    await runtime.finish(taker.claim());
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test('H2: when a later slot lands before an earlier one', async () => {
    const slow = owner.holdSlot(1);
    const early = watch(shard.add('early'));
    await runtime.settle();
    const late = watch(shard.add('late'));
    await runtime.settle();
    expect(await cluster.bucket.get(slotKey(owner.log.id, 2))).toBeDefined();
    expect(late.state).toBe('pending');

    expect(await cluster.recovered()).toEqual(['first']);
    await slow.reply();
    await runtime.settle();
    expect([early.state, late.state]).toEqual(['outcome_unknown', 'outcome_unknown']);
  });

  test('H4: when a stalled taker creates a manifest whose number was collected', async () => {
    await runtime.finish(shard.release());
    const stalled = taker.link.hold(MANIFEST);
    const claim = taker.claim();
    await runtime.settle();

    const rival = await runtime.finish(cluster.node().claim());
    await runtime.finish(rival.add('second'));
    await runtime.finish(rival.flush());
    for (const { key } of (await cluster.bucket.list('shard/one/m/')).slice(1)) await cluster.bucket.delete(key);

    await stalled.reply();
    const taken = await runtime.finish(claim);
    expect(await taken.stored()).toEqual(['first', 'second']);
    await runtime.finish(taken.add('third'));
    expect(await cluster.recovered()).toEqual(['first', 'second', 'third']);
  });

  test('H5: when it is made while a flush is uploading', async () => {
    const upload = owner.link.hold('create sst/');
    const flush = shard.flush();
    await runtime.finish(shard.add('second'));
    await upload.reply();
    await runtime.finish(flush);
    expect(await cluster.recovered()).toEqual(['first', 'second']);
  });

  test('H5: when a replay position skips a record, which is an error', async () => {
    const mark = shard.ledger.mark();
    await runtime.finish(shard.add('skipped'));
    await runtime.finish(shard.ledger.commit((sstables) => sstables, { ...mark, replaySlot: owner.log.nextSlot }));
    await runtime.finish(shard.add('third'));
    await expect(cluster.recovered()).rejects.toThrow('record 3 of shard one follows record 1');
  });

  test.each(['log', 'manifest'])('H6: to a slower clock, since the high-water is in the %s', async (place) => {
    shard.ledger.raiseClock(1_900_000_000_000_123);
    shard.ledger.raiseClock(5);
    await runtime.finish(shard.add('stamped'));
    if (place === 'manifest') await runtime.finish(shard.flush());
    await runtime.finish(taker.claim());
    const { ledger } = await runtime.finish(cluster.node().claim());
    expect(ledger.clockHighWater).toBe(1_900_000_000_000_123);
  });
});

describe('a deposed owner serves no read', () => {
  test('H7: on the strength of a slot or a probe beyond the seal', async () => {
    const sealed = owner.holdSlot(1);
    watch(shard.add('sealed out'));
    await runtime.settle();
    await runtime.finish(taker.claim());

    watch(shard.add('beyond the seal'));
    const renewal = watch(shard.ledger.renewLease());
    await runtime.settle();
    expect(shard.ledger.leaseHeld()).toBe(false);
    expect(renewal.state).toBe('pending');
    await sealed.reply();
    await runtime.settle();
    expect(renewal.state).toBe('not_admitted');
  });

  test('H8: on the strength of a late reply to a write', async () => {
    const slow = owner.holdSlot(1);
    const write = shard.add('second');
    await runtime.settle();
    await slow.land();
    expect(await cluster.recovered()).toEqual(['first', 'second']);

    const observation = watch(shard.ledger.durable());
    await slow.reply();
    await write;
    expect(shard.ledger.leaseHeld()).toBe(false);
    await runtime.settle();
    expect(observation.state).toBe('outcome_unknown');
  });

  test('H8: on the strength of a late reply to a probe', async () => {
    await runtime.advance(LEASE_MS);
    const slow = owner.link.hold('get wal/');
    const before = watch(shard.ledger.renewLease());
    await slow.land();
    await runtime.finish(taker.claim());

    const after = watch(shard.ledger.renewLease());
    await slow.reply();
    await runtime.settle();
    expect([before.state, after.state]).toEqual(['done', 'not_admitted']);
  });

  test('H9: once the claim exists, even if the taker has a shorter lease', async () => {
    const hasty = cluster.node({ leaseMs: 1 });
    const claim = hasty.link.hold(MANIFEST);
    void hasty.claim();
    await runtime.advance(LEASE_MS - 1);
    expect([shard.ledger.leaseHeld(), claim.caught]).toEqual([true, false]);
    await runtime.advance(LEASE_MS);
    expect([shard.ledger.leaseHeld(), claim.caught]).toEqual([false, true]);
  });

  test('H10: after a release, though the log keeps its lease', async () => {
    await runtime.finish(shard.release());
    const taken = await runtime.finish(taker.claim());
    expect(await taken.stored()).toEqual(['first']);
    expect([owner.log.leaseHeld(), shard.ledger.leaseHeld()]).toEqual([true, false]);
    await expect(shard.ledger.renewLease()).rejects.toMatchObject({ kind: 'not_admitted' });
    await expect(shard.ledger.durable()).rejects.toMatchObject({ kind: 'outcome_unknown' });
    await expect(shard.add('late')).rejects.toMatchObject({ kind: 'not_admitted' });
  });

  test('H10: while a release is on its way, or after its outcome is unknown', async () => {
    await runtime.finish(shard.flush());
    const manifest = owner.link.hold(MANIFEST);
    const release = watch(shard.ledger.release(async () => undefined));
    await runtime.settle();
    expect(shard.ledger.leaseHeld()).toBe(false);
    manifest.fail();
    await runtime.settle();
    expect([release.state, shard.ledger.leaseHeld()]).toEqual(['outcome_unknown', false]);
  });

  test('H11: after a suspend that only the wall clock noticed', () => {
    expect(shard.ledger.leaseHeld()).toBe(true);
    runtime.wallOffsetMs += LEASE_MS;
    expect(shard.ledger.leaseHeld()).toBe(false);
  });
});

describe('a write appears at most once, and in its place', () => {
  test('H12: when the slot that a node gave up on lands after it has recovered', async () => {
    const other = await runtime.finish(owner.claim('two'));
    const slow = owner.holdSlot(1);
    const write = watch(shard.add('given up'));
    await runtime.settle();
    slow.fail();
    await runtime.settle();
    expect(write.state).toBe('outcome_unknown');
    expect(owner.notices).toEqual(['one failed', 'two failed', 'log failed']);
    await expect(other.add('refused')).rejects.toMatchObject({ kind: 'not_admitted' });
    await expect(owner.claim()).rejects.toMatchObject({ kind: 'not_admitted' });

    const reopened = await runtime.finish(taker.claim());
    await runtime.finish(reopened.add('second'));
    await slow.land();
    expect(await cluster.recovered()).toEqual(['first', 'second']);
  });

  test('H12: when a node claims a shard whose manifest names its own log', async () => {
    await expect(owner.claim()).rejects.toMatchObject({ kind: 'not_admitted' });
    await expect(shard.add('refused')).rejects.toMatchObject({ kind: 'not_admitted' });
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test('H13: when a flush holds a record from beyond the seal', async () => {
    await taker.storage.sealer.seal(owner.log.id);
    const slow = owner.holdSlot(1);
    watch(shard.add('beyond the seal'));
    const flush = watch(shard.flush());
    await runtime.settle();
    await slow.reply();
    await runtime.settle();
    expect(flush.state).toBe('outcome_unknown');
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test('H14: when the old owner commits a flush during the takeover', async () => {
    const claim = taker.claim();
    await runtime.settle();
    await runtime.finish(shard.flush());
    expect(await (await runtime.finish(claim)).stored()).toEqual(['first']);
    expect((await manifestsOf(cluster.bucket, runtime, 'one').newest())?.body.epoch).toBe(2);
  });

  test('H14: when the old owner tries to flush after the takeover', async () => {
    await runtime.finish(taker.claim());
    await expect(runtime.finish(shard.flush())).rejects.toMatchObject({ kind: 'outcome_unknown' });
    expect(owner.notices).toEqual(['one failed', 'log failed']);
    expect(await cluster.recovered()).toEqual(['first']);
  });

  test('H14: when a flush falls in the middle of a slot', async () => {
    await runtime.finish(Promise.all([shard.add('before'), shard.flush(), shard.add('after')]));
    expect(await cluster.bucket.list(`wal/${owner.log.id}/`)).toHaveLength(2);
    expect(await cluster.recovered()).toEqual(['first', 'before', 'after']);
  });

  test('H14: when a shard returns to a log that holds its records of an earlier epoch', async () => {
    await runtime.finish(shard.release());
    const returned = await runtime.finish(owner.claim());
    await runtime.finish(returned.add('second'));
    expect(await cluster.recovered()).toEqual(['first', 'second']);
  });
});
