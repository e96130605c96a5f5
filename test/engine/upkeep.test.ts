import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { DEFAULT_TUNING } from '../../storage/engine/resources.ts';
import { partition, put, Rig, range, TINY } from './rig.ts';

let rig = new Rig();
afterEach(() => rig.close());

const storedKeys = async () => (await rig.objects.list('sst/')).map(({ key }) => key);

test('an idle shard lets go of the log once a light load has written too many bytes to it', async () => {
  rig = await new Rig({ ...DEFAULT_TUNING, replayBytes: 10_000 }).open();
  const idle = await rig.claim('idle');
  await rig.write(partition(0), 1, put(0, new Uint8Array(20_000)));
  await rig.engine.flush();
  await vi.waitFor(() => expect(idle.ledger.manifest.owner.replaySlot).toBe(1));
});

test('an idle shard lets go of a log of many small slots, at most every five minutes', async () => {
  rig = await new Rig().open();
  const idle = await rig.claim('idle');
  for (const n of range(4100)) await rig.write(partition(n), 1, put(0, 1));
  await rig.settle();
  expect(idle.ledger.manifest.owner.replaySlot).toBe(0);
  rig.nowSeconds += 300;
  await rig.write(partition(0), 2, put(0, 2));
  await rig.engine.flush();
  await vi.waitFor(() => expect(idle.ledger.manifest.owner.replaySlot).toBe(4101));
});

/** Three objects, of which the last cannot be read. */
async function openDamaged() {
  rig = await new Rig({ ...DEFAULT_TUNING, sstable: { ...DEFAULT_TUNING.sstable, storedBytes: 4 * 2 ** 20 } }).open();
  for (const n of range(100)) rig.write(partition(n), 1, put(0, randomBytes(100_000)));
  await rig.settle();
  const { key: damaged } = rig.engine.ledger.sstables[2];
  const getRange = rig.objects.getRange.bind(rig.objects);
  rig.objects.getRange = async (key, offset, length) =>
    key === damaged ? new Uint8Array(length).fill(9) : getRange(key, offset, length);
  return damaged;
}

test('a compaction that fails late deletes what it had uploaded', async () => {
  const damaged = await openDamaged();
  const before = await storedKeys();
  const create = vi.spyOn(rig.objects, 'create');
  await expect(rig.compact()).rejects.toThrow(damaged);
  await vi.waitFor(() => expect(create).toHaveResolved());
  await vi.waitFor(async () => expect(await storedKeys()).toEqual(before));
});

test('a compaction that fails while an index is being built takes no name that holds collection back', async () => {
  const damaged = await openDamaged();
  let finishIndex = () => {};
  const index = new Promise((resolve) => {
    finishIndex = () => resolve(new Uint8Array(1));
  });
  rig.attachments = { slow: { add() {}, finish: () => index } };
  await expect(rig.compact()).rejects.toThrow(damaged);
  finishIndex();
  await rig.write(partition(0), 2, put(0, 1));
  await rig.engine.flush();
  expect(rig.engine.ledger.manifest.owner.settledBelow).toBe(rig.log.nextName() - 1);
});

test('a compaction that keeps failing waits longer each time, whatever is flushed meanwhile', async () => {
  rig = new Rig(TINY);
  const retries = [];
  const { after } = rig.runtime;
  rig.runtime.after = (delayMs, task) => {
    if (delayMs < 10_000 || delayMs === TINY.flushWithinMs) return after(delayMs, task);
    retries.push({ delayMs, task });
    return () => {};
  };
  await rig.open();
  const getRange = rig.objects.getRange.bind(rig.objects);
  rig.objects.getRange = () => Promise.reject(new Error('unreadable'));
  for (const n of range(8)) {
    await rig.write(partition(n), 1, put(0, 1));
    await rig.engine.flush();
    await setTimeout(2);
  }
  for (const attempt of range(8)) {
    await vi.waitFor(() => expect(retries).toHaveLength(attempt + 1), { interval: 2 });
    if (attempt === 7) rig.objects.getRange = getRange;
    retries[attempt].task();
  }
  await vi.waitFor(() => expect(rig.runs).toHaveLength(1));
  expect(retries.map(({ delayMs }) => delayMs / 1000)).toEqual([10, 20, 40, 80, 160, 320, 640, 900]);
  expect(rig.errors).toHaveLength(8);
});

test('the shards of a node that crashed replay its log a few at a time', async () => {
  rig = await new Rig().open();
  const ids = range(12).map((n) => `shard${n}`);
  for (const id of ids) {
    rig.engine = await rig.claim(id);
    await rig.write(partition(0), 1, put(0, 7));
  }
  await rig.open();
  const { logs } = rig.storage;
  const read = logs.read.bind(logs);
  let [underWay, most] = [0, 0];
  logs.read = async function* (...stretch) {
    most = Math.max(most, ++underWay);
    await setTimeout(20);
    yield* read(...stretch);
    underWay--;
  };
  for (const engine of await Promise.all(ids.map((id) => rig.claim(id)))) {
    rig.engine = engine;
    expect(await rig.read()).toEqual(['0000 010000 0/=07']);
  }
  expect(most).toBe(4);
});
